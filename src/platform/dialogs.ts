import { printable } from "../base/text.ts";
import type { Account } from "./contract/autostart.ts";
import { dialogs as linux } from "./linux/dialogs.ts";
import { dialogs as macos } from "./macos/dialogs.ts";
import { dialogs as windows } from "./windows/dialogs.ts";

export type * from "./contract/dialogs.ts";

type Desktop = Pick<Account, "platform" | "env">;

const SYSTEMS = { linux, macos, windows };

export function dialogProgram({ platform, env }: Desktop): string | undefined {
  return SYSTEMS[platform.name].program(env);
}

/** Asks in the system's own dialog. Undefined when it cannot be shown, is closed, or `signal` takes it down. */
export function askByDialog(
  { platform, env }: Desktop,
  { title, details, yes, no }: { title: string; details: string[]; yes: string; no: string },
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const text = [title, "", ...details].map(printable).join("\n");
  return SYSTEMS[platform.name].show({ text, yes, no, later: "Ask me later" }, env, signal);
}
