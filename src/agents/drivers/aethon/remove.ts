import { dirname } from "node:path";
import type { Step } from "../../../plan/steps.ts";
import type { Store, Task } from "../../contract/agent.ts";
import { keepRows, sqlSteps } from "../../shared/rows.ts";
import { setAside, taskPerItem } from "../../shared/tasks.ts";
import { type AethonHistory, type AethonSession, openDatabase } from "./history.ts";
import { entriesOf } from "./pack.ts";

export function remove(store: Store, history: AethonHistory, { sessions, folders }: AethonHistory): Task[] {
  return [
    ...taskPerItem(sessions, (session) => {
      const { file, tab } = session, alone = !history.sessions.some((other) => other !== session && other.tab === tab);
      // The file goes too, or Aethon would import it again.
      return [...file ? setAside(alone ? dirname(file) : file) : [], ...removeRows(store, session, alone)];
    }),
    ...taskPerItem(folders, ({ paths = [] }) => setAside(...paths)),
  ];
}

function removeRows(store: Store, session: AethonSession, alone: boolean): Step[] {
  if (!session.database) return [];
  using database = openDatabase(store)!;
  const tab = { tab_id: session.tab }, empty = alone && database.rows("session_local_messages", tab).length === 0;
  return [
    ...keepRows(database.path, entriesOf(database, session)),
    ...sqlSteps(database.path, [
      ...["session_entries", "sessions"].map((table) => ({ delete: table, key: { session_id: session.id } })),
      ...empty ? ["session_search_fts", "session_tabs"].map((table) => ({ delete: table, key: tab })) : [],
    ]),
  ];
}
