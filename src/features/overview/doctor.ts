import { messageOf } from "../../base/errors.ts";
import type { Context } from "../../projects/context.ts";
import { loadState } from "../../projects/state.ts";
import { type Check, failed, type Finding, passed } from "./check.ts";
import { HISTORY_CHECKS } from "./history_checks.ts";
import { INSTALL_CHECKS } from "./install_checks.ts";
import { RECORDS_CHECK } from "./records_check.ts";
import { SESSIONS_CHECK } from "./sessions_check.ts";
import { SETTINGS_CHECK } from "./setting_checks.ts";
import { status } from "./status.ts";
import { TEAM_CHECK } from "./team_check.ts";
import { TERMINAL_CHECKS } from "./terminal_checks.ts";

export interface Checked extends Finding {
  check: string;
}

/** No other check can run without these. Each throws an error that names the file and the cause. */
const FOUNDATIONS: [name: string, read: (context: Context) => unknown, fix: string][] = [
  ["settings", ({ settings }) => settings, "Correct the file, or start afresh with aht config --reset"],
  ["registry", loadState, "Do as the message says, then run aht doctor again"],
];

/** Every check, in the order shown. */
const CHECKS: readonly Check[] = [
  SETTINGS_CHECK,
  ...INSTALL_CHECKS,
  ...HISTORY_CHECKS,
  SESSIONS_CHECK,
  RECORDS_CHECK,
  ...TERMINAL_CHECKS,
  TEAM_CHECK,
];

/** Checks every piece, and changes nothing. */
export async function doctor(context: Context): Promise<{ checks: Checked[]; ok: boolean }> {
  const checks = FOUNDATIONS.map(([check, read, fix]): Checked => {
    try {
      read(context);
      return { check, ...passed("can be read") };
    } catch (error) {
      return { check, ...failed(messageOf(error), fix) };
    }
  });
  if (checks.some(({ ok }) => !ok)) return { checks, ok: false };
  const facts = await status(context);
  for (const { name, run } of CHECKS) {
    try {
      checks.push(...[await run(context, facts)].flat().map((finding) => ({ check: name, ...finding })));
    } catch (error) {
      checks.push({ check: name, ...failed(messageOf(error), "Deal with that cause, then run aht doctor again") });
    }
  }
  return { checks, ok: checks.every(({ ok }) => ok) };
}
