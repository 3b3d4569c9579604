import { findProgram, run } from "../../base/programs.ts";
import type { Dialogs } from "../contract/dialogs.ts";

/** Every value is an argument, so none is ever read as AppleScript. The first keeps the text from passing for a flag. */
const SCRIPT = `on run {appName, question, yesLabel, noLabel, laterLabel}
  activate
  return button returned of (display dialog question with title appName buttons {laterLabel, noLabel, yesLabel} default button 3 cancel button 1)
end run`;

export const dialogs: Dialogs = {
  program: (env) => !env.SSH_CONNECTION && findProgram("osascript", env) ? "osascript" : undefined,
  async show({ text, yes, no, later }, env, signal) {
    if (!this.program(env)) return null;
    const { stdout, stderr } = await run(["osascript", "-e", SCRIPT, "aht", text, yes, no, later], { env, signal });
    // "No user interaction allowed": nobody is logged in at the screen.
    if (stderr.includes("(-1713)")) return null;
    const answer = stdout.trim();
    return answer === yes ? true : answer === no ? false : undefined;
  },
};
