import { excerpt } from "../../base/text.ts";

/** What aht remembers of a session's name. */
export interface NameRecord {
  /** The tab's title and the session's name when they were last read. A difference is a rename. */
  tab?: string;
  seen?: string;
  /** The name that it should have. */
  name?: string;
  /** It has not been given that name yet. */
  pending?: boolean;
  branch?: boolean;
  at: number;
}

const LONGEST = 80;
const SUFFIX = / (?:[·⑂] \d+|@ \S+)$/;

/** A text as a session's name, with room for a suffix. */
export function asName(text: string, suffix = ""): string {
  return excerpt(text.replace(/\p{Cc}/gu, " "), LONGEST - suffix.length) + suffix;
}

/** The name of a session that has been handed over to a machine. */
export function nameAway(name: string, machine: string): string {
  return asName(name.replace(/ @ \S+$/, ""), ` @ ${machine}`);
}

/** The first name for a tab's title that no other open session has. */
export function nameAfter(title: string, taken: ReadonlySet<string | undefined>, branch = false): string {
  for (let n = branch ? 2 : 1;; n++) {
    const name = asName(title, n === 1 ? "" : ` ${branch ? "⑂" : "·"} ${n}`);
    if (!taken.has(name)) return name;
  }
}

/**
 * Which side has been renamed since the last look. Neither a tab nor a transcript says when, so if both have, the
 * session's name counts. At the first look a tab's title does, unless the name comes from it already.
 */
export function lastRenamed(
  record: NameRecord | undefined,
  tab?: string,
  name?: string,
): "tab" | "session" | undefined {
  if (!record) return tab && (!name || name.replace(SUFFIX, "") !== asName(tab)) ? "tab" : undefined;
  if (name && name !== record.seen && name !== record.name) return "session";
  return tab && tab !== record.tab ? "tab" : undefined;
}
