import { type Line, lines } from "../../../base/lines.ts";
import type { PathMap } from "../../../base/path_map.ts";
import type { Source } from "../../../base/source.ts";
import type { Edit } from "../../../plan/steps.ts";
import { editedText, stringEdits } from "../../shared/repoint.ts";

/** What it takes for `/rewind` to work after a move: it skips a file whose recorded folder is not where it is now. */
interface CheckpointRepair {
  edits: Edit[];
  /** Corrected copies of the lines, which do the same when appended; absent where only the edits will do. */
  copies?: string;
}

export function repairCheckpoints(transcript: Source, paths: PathMap): CheckpointRepair {
  const edits: Edit[] = [], latest = new Map<string, { text: string; changed: boolean }>();
  let renamesFile = false;
  for (const line of lines(transcript, { containing: '"type":"file-history-' })) {
    const key = checkpointKey(line);
    if (!key) continue;
    const own = stringEdits(line, (value, key) => {
      const moved = paths.apply(value);
      // A file outside the start folder is tracked by its absolute path, and a copy would not cancel that entry.
      renamesFile ||= moved !== value && key !== "realParentDir";
      return moved;
    });
    edits.push(...own);
    latest.set(key, { text: `${editedText(line, own)}\n`, changed: own.length > 0 });
  }
  if (renamesFile) return { edits };
  // All of them, because a snapshot that is written again drops the deltas that came after it.
  const kept = [...latest.values()];
  return { edits, copies: kept.some(({ changed }) => changed) ? kept.map(({ text }) => text).join("") : "" };
}

function checkpointKey(line: Line): string | undefined {
  const { type, messageId, trackingPath } = line.record() ?? {};
  if (type === "file-history-snapshot" || type === "file-history-delta") return `${type} ${messageId} ${trackingPath}`;
}

/** The line by which Claude Code's own `/cd` records a session's new folder. It must stay near the end. */
export function relocatedLine(sessionId: string, relocatedCwd: string): string {
  return `${JSON.stringify({ type: "relocated", sessionId, relocatedCwd })}\n`;
}
