import { Failure } from "../../../base/errors.ts";
import type { Store, Task } from "../../contract/agent.ts";
import { openKnown } from "../../shared/databases.ts";
import { keepRows, packRows, sqlSteps } from "../../shared/rows.ts";
import { taskPerItem } from "../../shared/tasks.ts";
import type { HermesHistory } from "./history.ts";
import { SCHEMA } from "./layout.ts";
import { storedRows } from "./pack.ts";

export function remove(_store: Store, history: HermesHistory, { sessions, folders }: HermesHistory): Task[] {
  const leaving = new Set(sessions.map(({ id }) => id));
  return [
    // Newest first, because a row cannot go while another names it as its parent.
    ...taskPerItem(sessions.toSorted((a, b) => b.began - a.began), ({ id, database: path, updated }) => {
      const next = history.sessions.find((other) => other.follows === id && !leaving.has(other.id));
      if (next) throw new Failure(`session ${next.id} goes on from it`);
      using database = openKnown(path, SCHEMA);
      const own = ["messages", "session_model_usage"].map((table) => ({ delete: table, key: { session_id: id } }));
      return [
        ...keepRows(path, packRows(storedRows(database, id), "data", updated)),
        ...sqlSteps(path, [...own, { delete: "sessions", key: { id } }]),
      ];
    }),
    // The list of projects is the user's own, and stays.
    { items: folders, plan: () => ({ steps: [] }) },
  ];
}
