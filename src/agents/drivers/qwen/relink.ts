import { join } from "node:path";
import { filesBelow } from "../../../base/files.ts";
import { lines } from "../../../base/lines.ts";
import type { PathMap } from "../../../base/path_map.ts";
import type { Source } from "../../../base/source.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Edit, Step } from "../../../plan/steps.ts";
import type { Move, Moves, Store, Task } from "../../contract/agent.ts";
import { PROMPTS } from "../gemini/layout.ts";
import { movePrompts } from "../gemini/prompts.ts";
import { splicing, stringEdits } from "../../shared/repoint.ts";
import { type FileState, moveStates, removeState } from "../../shared/state_files.ts";
import { oneTask, setAside, taskPerId, taskPerItem } from "../../shared/tasks.ts";
import { besideTranscript, ownerLine, type QwenHistory, type QwenSession, subagentsOf } from "./history.ts";
import { bucketOf, filesById, inHome, placeOf } from "./layout.ts";

/**
 * The first `cwd` decides whether Qwen offers a session. A file outside the start folder is tracked by its absolute
 * path, and `/rewind` restores or deletes it there.
 */
export function transcriptEdits(file: Source, to: string, paths: PathMap): Edit[] {
  const first = ownerLine(file), cwd = first?.record().cwd;
  const inWorktree = first && paths.spelling.contains(join(to, ".qwen", "worktrees"), paths.apply(cwd));
  const change = (value: string, key: string) => key !== "cwd" ? value : inWorktree ? paths.apply(value) : to;
  const tracked = lines(file, { containing: '"subtype":"file_history_snapshot"' })
    .filter((line) => line.record()?.subtype === "file_history_snapshot")
    .flatMap((line) => stringEdits(line, (value, key) => key === "" ? paths.apply(value) : value));
  return [...first ? stringEdits(first, change) : [], ...tracked].sort((a, b) => a.at - b.at);
}

/** For the small files about a session, such as the one that sends it back into its worktree when it is resumed. */
export function pathEdits(file: Source, paths: PathMap): Edit[] {
  return [...lines(file).flatMap((line) => stringEdits(line, (value) => paths.apply(value)))];
}

export function relink(store: Store, history: QwenHistory, moves: Moves<QwenSession, FileState>): Task[] {
  const { prompts = [], files = [] } = Object.groupBy(
    moves.folders,
    ({ item }) => item.kind === PROMPTS ? "prompts" : "files",
  );
  const target = ({ item, to }: Move<FileState>) => placeOf(store, item.kind, to);
  const renames = ({ item, to }: Move<QwenSession>) => {
    const moved = pathsOf({ ...item, bucket: bucketOf(store, to) });
    return pathsOf(item).map((from, i) => ({ from, to: moved[i] }));
  };
  return [
    ...taskPerId(moves.sessions, (twins) => [...twins.flatMap(rewrites), ...moveAll(twins.flatMap(renames))]),
    ...oneTask(files, () => moveStates(history, files, target)),
    ...oneTask(prompts, () => movePrompts(history, prompts, target)),
  ];
}

function pathsOf(session: QwenSession): string[] {
  return [subagentsOf(session), ...[...session.companions, "jsonl"].map((ending) => besideTranscript(session, ending))];
}

function rewrites({ item, to, paths: given }: Move<QwenSession>): Step[] {
  const path = besideTranscript(item), paths = given.with(item.folder, to), subagents = subagentsOf(item);
  const small = [
    ...item.companions.map((ending) => besideTranscript(item, ending)),
    ...filesBelow(subagents).map((name) => join(subagents, name)),
  ].filter((path) => path.endsWith(".json"));
  return [
    ...splicing(path, transcriptEdits({ path }, to, paths)),
    ...small.flatMap((path) => splicing(path, pathEdits({ path }, paths))),
  ];
}

/** What a twin session still uses stays. */
export function remove(store: Store, history: QwenHistory, { sessions, folders }: QwenHistory): Task[] {
  const leaving = new Set(sessions);
  const staying = new Set(history.sessions.filter((session) => !leaving.has(session)).map(({ id }) => id));
  const byId = (id: string) => [inHome(store, "file-history", id), ...filesById(store, id).map(([, path]) => path)];
  return [
    ...taskPerItem(sessions, (one) => setAside(...pathsOf(one).reverse(), ...staying.has(one.id) ? [] : byId(one.id))),
    ...taskPerItem(folders, (state) => removeState(history, state, folders)),
  ];
}
