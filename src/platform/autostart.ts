import type { Account, Autostart } from "./contract/autostart.ts";
import { autostarts as linux } from "./linux/autostart.ts";
import { autostarts as macos } from "./macos/autostart.ts";
import { autostarts as windows } from "./windows/autostart.ts";

export type * from "./contract/autostart.ts";

/** The ways that this system has, best first. */
export function autostartsOf(account: Account): Autostart[] {
  return { linux, macos, windows }[account.platform.name](account);
}
