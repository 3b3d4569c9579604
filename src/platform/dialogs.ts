import { printable } from "../base/text.ts";
import type { Account } from "./contract/autostart.ts";
import type { Answer } from "./contract/dialogs.ts";
import { dialogs as linux } from "./linux/dialogs.ts";
import { dialogs as macos } from "./macos/dialogs.ts";
import { dialogs as windows } from "./windows/dialogs.ts";

export type * from "./contract/dialogs.ts";

type Desktop = Pick<Account, "platform" | "env">;

const SYSTEMS = { linux, macos, windows };

export function dialogProgram({ platform, env }: Desktop): string | undefined {
  return SYSTEMS[platform.name].program(env);
}

/** Unlike `dialogProgram`, it also finds a desktop that was started after this process. */
export async function canShowDialog({ platform, env }: Desktop): Promise<boolean> {
  const system = SYSTEMS[platform.name];
  return system.program(await system.withDesktop?.(env) ?? env) !== undefined;
}

/** Asks in the system's own dialog. One that is closed, or that `signal` takes down, is not answered. */
export function askByDialog(
  { platform, env }: Desktop,
  { title, details, yes, no }: { title: string; details: string[]; yes: string; no: string },
  signal: AbortSignal,
): Promise<Answer> {
  const text = [title, "", ...details].map(printable).join("\n");
  return SYSTEMS[platform.name].show({ text, yes, no, later: "Ask me later" }, env, signal);
}
