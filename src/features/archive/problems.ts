import { count } from "../../base/text.ts";
import type { BackupStatus } from "./auto.ts";
import type { BeyondHealing, DamagedItem } from "./layout.ts";

const MOST_NAMED = 3;

export interface BackupProblem {
  kind: "damaged" | "left out" | "out of reach";
  detail: string;
  fix: string;
}

/** What is wrong with the backups, for `status` and `doctor`. */
export function backupProblems({ beyond_healing, not_backed_up, not_connected }: BackupStatus): BackupProblem[] {
  const problems: BackupProblem[] = [];
  if (beyond_healing) {
    problems.push({ kind: "damaged", detail: describeBeyondHealing(beyond_healing), fix: "aht backup --verify" });
  }
  if (not_backed_up.length > 0) {
    problems.push({ kind: "left out", detail: `Not backed up: ${firstFew(not_backed_up)}`, fix: "aht backup" });
  }
  for (const path of not_connected) {
    problems.push({ kind: "out of reach", detail: `The backups in ${path} are out of reach`, fix: "Connect its disk" });
  }
  return problems;
}

export function describeBeyondHealing({ items, snapshots }: BeyondHealing): string {
  const names = [...items.map(describeItem), ...snapshots.length > 0 ? [count(snapshots.length, "snapshot")] : []];
  return `Damaged in the backups, beyond healing: ${firstFew(names)}`;
}

function describeItem({ agent, session, state, folder }: DamagedItem): string {
  return `the ${agent} ${session === null ? state : `session ${session}`} of ${folder}`;
}

function firstFew(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? [`and ${names.length - MOST_NAMED} more`] : [];
  return [...names.slice(0, MOST_NAMED), ...more].join(", ");
}
