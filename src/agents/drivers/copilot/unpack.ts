import { textOf } from "../../../base/source.ts";
import type { Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { create, filesUnder, type PackedFile, put } from "../../contract/bundle.ts";
import { pathsFrom } from "../../shared/repoint.ts";
import { pathOfId, type Placed, SESSION, withContent, writeFolder } from "../../shared/session_folders.ts";
import { setAside, taskEach } from "../../shared/tasks.ts";
import type { CopilotHistory, CopilotSession } from "./history.ts";
import { EVENTS, foldersOf, OLDER_JSON, OLDER_LOG, WORKSPACE } from "./layout.ts";
import { olderEdits } from "./older.ts";
import { REWIND_INDEXES, rewindIndexAt } from "./rewind.ts";
import { workspaceAt } from "./workspace.ts";
import { roleOf } from "./pack.ts";

export function unpack(store: Store, _history: CopilotHistory, { sessions }: Arrivals<CopilotSession>): Task[] {
  return taskEach(sessions, (arrival) => {
    const { item } = arrival, paths = pathsFrom(item.folder, arrival);
    const older = item.files.find(({ name }) => name === OLDER_JSON || name === OLDER_LOG);
    return older ? unpackOlder(store, { ...arrival, paths }, older) : unpackSession(store, { ...arrival, paths });
  });
}

function unpackSession(store: Store, arrival: ArrivingSession<CopilotSession>): Unit {
  const { item, id, paths, replaces, touched } = arrival;
  const files = new Map(filesUnder(item.files, SESSION).filter(([name]) => roleOf(name)));
  const events = files.get(EVENTS), workspace = files.get(WORKSPACE);
  if (!events) throw new Error("it is not a Copilot session");
  files.delete(EVENTS);
  files.delete(WORKSPACE);
  const placed = [...files].flatMap(([name, file]): Placed[] => {
    if (!REWIND_INDEXES.includes(name)) return [[name, file]];
    const text = rewindIndexAt(textOf(file), paths);
    return text === undefined ? [] : [[name, withContent(file, text)]];
  });
  // With the old id in its transcript, a copy would take over the original's row in Copilot's index.
  const replace = ["sessionId", "ownerSessionId", "sourceSessionId"]
    .map((key): [string, string] => [`"${key}":"${item.id}"`, `"${key}":"${id}"`]);
  placed.push(
    [WORKSPACE, withContent(workspace ?? events, workspaceAt(workspace && textOf(workspace), id, arrival))],
    // Last: without the workspace file, a transcript would resume in the folder that it began in.
    [EVENTS, events, id === item.id ? {} : { replace }],
  );
  const steps = writeFolder(
    pathOfId(foldersOf(store)[0], id),
    placed,
    replaces?.older ? undefined : replaces?.path,
    touched,
  );
  return { steps: replaces?.older ? [...steps, { do: "set-aside", path: replaces.path }] : steps };
}

function unpackOlder(store: Store, arrival: ArrivingSession<CopilotSession>, file: PackedFile): Unit {
  const { item, id, paths, replaces, touched } = arrival, [current, older] = foldersOf(store);
  const path = file.name === OLDER_LOG
    ? pathOfId(current, `${id}.jsonl`)
    : pathOfId(older, `session_${id}_${Math.floor(item.began)}.json`);
  const changes = { edits: olderEdits(file, paths, id === item.id ? undefined : id) };
  if (replaces?.path === path) return { steps: put(path, file, changes, touched) };
  if (replaces && !replaces.older) throw new Error("the store has this session in a newer format");
  return { steps: [create(path, file, changes, touched), ...replaces ? setAside(replaces.path) : []] };
}
