import { basename, join } from "node:path";
import { readText } from "../../../base/files.ts";
import { parseObject } from "../../../base/json.ts";
import type { Database } from "../../../base/sqlite.ts";
import type { Store } from "../../contract/agent.ts";
import type { Bundle } from "../../contract/bundle.ts";
import { inTable, type TableRow, withDatabases } from "../../shared/rows.ts";
import { packedOf, rowsOf } from "./exported.ts";
import type { OpenCodeHistory, OpenCodeSession } from "./history.ts";
import { SIDE_TABLES } from "./layout.ts";
import { idsIn, recordAt } from "./trees.ts";

export function pack(_store: Store, _history: OpenCodeHistory, { sessions }: OpenCodeHistory): Bundle {
  return {
    sessions: withDatabases(
      sessions,
      (session, database) =>
        database
          ? packedOf(session, storedRows(database, session.id), { database: basename(database.path) })
          : packedOf(session, treeRows(session)),
    ),
    folders: [],
  };
}

/** Only tables that are known to hold conversation: others in the same database hold logins. */
export function storedRows(database: Database, id: string): TableRow[] {
  const own = { session_id: id }, parts = Map.groupBy(database.rows("part", own, ["id"]), (row) => row.message_id);
  const side = Object.entries(SIDE_TABLES).flatMap(([table, key]) => inTable(table, database.rows(table, own, [key])));
  // The newer engine numbers its rows from this counter.
  const counted = side.some(({ table }) => table !== "todo");
  return [
    ...inTable("session", database.rows("session", { id })),
    ...database.rows("message", own, ["time_created", "id"])
      .map((row) => ({ table: "message", row, below: inTable("part", parts.get(row.id) ?? []) })),
    ...side,
    ...counted ? inTable("event_sequence", database.rows("event_sequence", { aggregate_id: id })) : [],
  ];
}

function treeRows({ id, folder, began, updated, tree }: OpenCodeSession): TableRow[] {
  const { info, messages, parts } = tree!, session = parseObject(readText(info));
  const recordsIn = (path: string) =>
    idsIn(path).flatMap((id) => [recordAt(path, id)].filter(Boolean).map((record) => ({ ...record, id })));
  return rowsOf({
    info: { ...session, id, directory: folder, time: { ...session?.time, created: began, updated } },
    messages: recordsIn(messages).map((info) => ({ info, parts: recordsIn(join(parts, info.id)) })),
  });
}
