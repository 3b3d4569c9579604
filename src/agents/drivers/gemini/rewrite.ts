import { attempt } from "../../../base/errors.ts";
import { jsonLines } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import type { PathMap } from "../../../base/path_map.ts";
import type { Source } from "../../../base/source.ts";
import { DAY } from "../../../base/time.ts";
import type { Content, Edit } from "../../../plan/steps.ts";
import type { Store } from "../../contract/agent.ts";
import { stringEdits } from "../../shared/repoint.ts";
import { retention } from "./retention.ts";

export interface Rewrite {
  paths: PathMap;
  /** For a copy: the old id and the new. */
  ids?: [string, string];
  /** The time to record as the last use. */
  renewed?: number;
}

const PARTS = /^(messages|content|args|result|resultDisplay|directories)$/;

/** Whether Gemini's next start in a folder, now or soon, would delete a file last used at this time. */
export function expiry(store: Store): (updated: number) => boolean {
  // Settings that cannot be read must not hold up a relink, and may mean any age once they are mended.
  const { days = Infinity } = attempt(() => retention(store)) ?? { days: 0 };
  return (updated) => Date.now() - updated > Math.max(days - 1, days / 2) * DAY;
}

/**
 * The changes that a transcript needs in another folder. `/rewind` writes to and deletes the files at the absolute paths
 * that edits recorded, and a resumed session may work in the `directories` that were added to it.
 */
export function changesFor(file: Source, isDocument: boolean, { paths, ids, renewed }: Rewrite): Content {
  const lastUpdated = renewed === undefined ? undefined : new Date(renewed).toISOString(), edits: Edit[] = [];
  let within = "";
  const change = (value: string, key: string): string => {
    if (key === "" && PARTS.test(value) && (within !== "args" || value.startsWith("result"))) within = value;
    if (within === "args") return value;
    if (within === "resultDisplay" && key === "filePath") return paths.apply(value);
    if (within === "directories" && key === "") return paths.apply(value);
    if (key === "sessionId" && value === ids?.[0]) return ids[1];
    return key === "lastUpdated" && isDocument && within === "" ? lastUpdated ?? value : value;
  };
  for (const line of lines(file)) {
    if (!isDocument) within = "";
    if (isDocument || /"(filePath|directories|sessionId)"/.test(line.raw)) edits.push(...stringEdits(line, change));
  }
  return {
    ...edits.length > 0 && { edits },
    ...lastUpdated && !isDocument && { append: jsonLines([{ $set: { lastUpdated } }]) },
  };
}
