import type { Exclusion } from "./exclusions.ts";
import { some } from "./warnings.ts";

/** Why a name that no rule excludes cannot be taken. */
export type Obstacle = "login" | "other disk" | "special" | "misspelt" | "unreadable" | "evicted";

/** A name that a scan did not take, and did not look into. */
export interface LeftOut {
  name: string;
  reason: Exclusion | Obstacle;
}

const OBSTACLES: Record<Obstacle, string> = {
  login: "can hold a login",
  "other disk": "on another disk",
  special: "a socket, pipe or device",
  misspelt: "the name is not UTF-8",
  unreadable: "cannot be read",
  evicted: "only in the cloud",
};

/** Nobody misses aht's own files or a file manager's. */
const PHRASES: Partial<Record<LeftOut["reason"], string>> = {
  ...OBSTACLES,
  pattern: "excluded by your patterns",
  rebuildable: "usually rebuilt, and not tracked by git",
};

export function isObstacle({ reason }: LeftOut): boolean {
  return reason in OBSTACLES;
}

/** Whether the user should hear of it. */
export function isWorthNaming({ reason }: LeftOut): boolean {
  return reason in PHRASES;
}

/** A sentence for each reason: `Left out (cannot be read): a, b.` */
export function leftOutNotes(leftOut: readonly LeftOut[], lead = "Left out"): string[] {
  return Object.entries(PHRASES).flatMap(([reason, phrase]) => {
    const names = leftOut.filter((one) => one.reason === reason).map(({ name }) => name);
    // The outermost first, so that a hundred caches do not hide a folder at the top.
    names.sort((a, b) => a.split("/").length - b.split("/").length);
    return names.length > 0 ? [`${lead} (${phrase}): ${some(names, 20)}.`] : [];
  });
}
