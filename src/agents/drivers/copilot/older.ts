// Sessions that are one file: `history-session-state/session_<id>_<ms>.json` and `session-state/<id>.jsonl`.
// Copilot no longer resumes them. They stay with their project for backups and search.
import { asTime } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import type { PathMap } from "../../../base/path_map.ts";
import type { Source } from "../../../base/source.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import type { Edit } from "../../../plan/steps.ts";
import { stringEdits } from "../../shared/repoint.ts";

const FOLDER_KEY = /^(cwd|workdir|working_directory|workspace_path|project_root|workspace)$/;
const HEAD_LIMIT = 50 << 20;

/** The session id in a file's name, if it is that of a session. */
export function olderId(name: string): string | undefined {
  return /^session_(.+)_\d+\.json$/.exec(name)?.[1] ?? /^([^.].*)\.jsonl?$/.exec(name)?.[1];
}

/** The first folder that a transcript names, at any depth, and when it began. */
export function firstMentions(path: string): [folder: string, began: number] {
  let folder = "", began = 0;
  for (const line of lines({ path, limit: HEAD_LIMIT })) {
    stringEdits(line, (value, key) => {
      if (key === "startTime") began ||= asTime(value) ?? 0;
      if (FOLDER_KEY.test(key) && looksAbsolute(value)) folder ||= value;
      return value;
    });
    if (folder) break;
  }
  return [folder, began];
}

export function olderEdits(file: Source, paths: PathMap, id?: string): Edit[] {
  const change = (value: string, key: string) =>
    FOLDER_KEY.test(key) ? paths.apply(value) : key === "sessionId" ? id ?? value : value;
  return lines(file).flatMap((line) => stringEdits(line, change)).toArray();
}
