import type { Environment } from "../../base/typed_path.ts";
import type { Dialogs } from "../contract/dialogs.ts";
import { wideText } from "./wide_text.ts";

const YES_NO_CANCEL = 3, QUESTION_ICON = 0x20, IN_FRONT = 0x50000, YES = 6, NO = 7, WM_CLOSE = 0x10;
const DIALOG_CLASS = "#32770", TITLE = "aht";

/** Only a desktop logon has a session name, and Windows Terminal may not pass it on. */
export const isOnDesktop = (env: Environment): boolean => Boolean(env.SESSIONNAME || env.WT_SESSION);

export const dialogs: Dialogs = {
  program: (env) => isOnDesktop(env) ? "MessageBoxW" : undefined,
  async show({ text, yes, no, later }, env, signal) {
    if (!this.program(env)) return null;
    const user = Deno.dlopen("user32.dll", {
      MessageBoxW: { parameters: ["pointer", "buffer", "buffer", "u32"], result: "i32", nonblocking: true },
      FindWindowW: { parameters: ["buffer", "buffer"], result: "pointer" },
      PostMessageW: { parameters: ["pointer", "u32", "usize", "isize"], result: "i32" },
    });
    const close = () => {
      const window = user.symbols.FindWindowW(wideText(DIALOG_CLASS), wideText(TITLE));
      if (window) user.symbols.PostMessageW(window, WM_CLOSE, 0n, 0n);
    };
    signal.addEventListener("abort", close);
    try {
      const message = wideText(`${text}\n\nYes: ${yes}     No: ${no}     Cancel: ${later}`);
      const flags = YES_NO_CANCEL | QUESTION_ICON | IN_FRONT;
      const answer = await user.symbols.MessageBoxW(null, message, wideText(TITLE), flags);
      return answer === YES ? true : answer === NO ? false : undefined;
    } finally {
      signal.removeEventListener("abort", close);
      user.close();
    }
  },
};
