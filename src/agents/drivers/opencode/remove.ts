import { join } from "node:path";
import { Database } from "../../../base/sqlite.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Store, Task } from "../../contract/agent.ts";
import { keepRows, packRows, sqlSteps } from "../../shared/rows.ts";
import { setAside, taskPerItem } from "../../shared/tasks.ts";
import type { OpenCodeHistory, OpenCodeSession } from "./history.ts";
import { isLoneDatabase, SIDE_TABLES } from "./layout.ts";
import { storedRows } from "./pack.ts";
import { idsIn, leftoversOf, type Tree } from "./trees.ts";

export function remove(store: Store, _history: OpenCodeHistory, { sessions }: OpenCodeHistory): Task[] {
  return taskPerItem(sessions, (session) => [
    // Files that an upgrade left behind would otherwise bring the session back.
    ...(isLoneDatabase(store) ? [] : leftoversOf(store, session.id)).flatMap(removeTree),
    ...removeRows(session),
  ]);
}

function removeTree({ info, messages, parts }: Tree): Step[] {
  return setAside(info, ...idsIn(messages).map((id) => join(parts, id)), messages);
}

function removeRows({ id, database: path, updated }: OpenCodeSession): Step[] {
  if (!path) return [];
  using database = new Database(path);
  return [
    ...keepRows(path, packRows(storedRows(database.frozen(), id), "data", updated)),
    ...sqlSteps(path, [
      ...["part", "message", ...Object.keys(SIDE_TABLES)].map((table) => ({ delete: table, key: { session_id: id } })),
      { delete: "event_sequence", key: { aggregate_id: id } },
      { delete: "session", key: { id } },
    ]),
  ];
}
