import { dirname, join } from "node:path";
import { Failure } from "../../../base/errors.ts";
import { asText, mapStrings } from "../../../base/json.ts";
import type { Database, Row } from "../../../base/sqlite.ts";
import type { RowChange, Step } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { intoDatabase, unpackRows } from "../../shared/rows.ts";
import type { HermesHistory, HermesSession } from "./history.ts";
import { databasesOf, SCHEMA } from "./layout.ts";
import { placeOf } from "./relink.ts";

type Arrival = ArrivingSession<HermesSession>;

/** Columns that tie a session to a chat, a running process or a prompt, and those that the database fills itself. */
const OF_THE_STORE = /^(session_key|chat_\w+|thread_id|origin_json|handoff_\w+|runtime_\w+|system_prompt\w*)$/;
const ASSIGNED = /^(id|display_order|display_identity)$/;

export function unpack(store: Store, _history: HermesHistory, { sessions }: Arrivals<HermesSession>): Task[] {
  const ids = new Map(sessions.map(({ item, id }) => [item.id, id])), known = databasesOf(store, "state.db");
  const databaseFor = ({ item, replaces }: Arrival) =>
    replaces?.database ?? known.find((path) =>
      dirname(path) === join(store.root, "profiles", `${item.detail?.profile}`)
    ) ??
      join(store.root, "state.db");
  // A session can only name a parent that is there already.
  const inOrder = sessions.toSorted((a, b) => a.item.began - b.item.began);
  return [...Map.groupBy(inOrder, databaseFor)].flatMap(([path, arrivals]) =>
    intoDatabase(
      store,
      { path, schema: SCHEMA, command: ["hermes", "sessions", "list"], env: { HERMES_HOME: dirname(path) } },
      arrivals.map((arrival) => ({
        items: [arrival.item],
        plan: (database) => ({ steps: [stepFor(database, arrival, ids)] }),
      })),
    )
  );
}

function stepFor(
  database: Database,
  { item, id, to, paths, touched, replaces }: Arrival,
  ids: Map<string, string>,
): Step {
  const packed = unpackRows(item), [session] = packed("sessions"), own = { session_id: id };
  if (session?.id !== item.id) throw new Failure("its rows are not those of this session");
  if (!replaces && database.rows("sessions", { id }).length > 0) throw new Failure("another conversation has its id");
  const renamed = (text: string) => ids.get(text) ?? text, parent = renamed(asText(session.parent_session_id));
  const row = database.fitting("sessions", {
    ...without(OF_THE_STORE, session),
    ...placeOf(session, to, paths.with(item.folder, to)),
    // hermes deletes a session that has been idle for 90 days.
    ...touched ? { last_activity_at: touched / 1000 } : {},
    id,
    parent_session_id: database.rows("sessions", { id: parent })[0]?.id ?? null,
    model_config: session.model_config && mapStrings(asText(session.model_config), renamed),
    title: freeTitle(database, asText(session.title), id),
  });

  const identity = ({ timestamp, role, content, tool_call_id }: Row) =>
    JSON.stringify([timestamp, role, content, tool_call_id ?? null]);
  const present = Map.groupBy(database.rows("messages", own, ["id"]), identity);
  const messages = packed("messages").flatMap((message): RowChange[] => {
    const twin = present.get(identity(message))?.shift();
    if (!twin) {
      return [{ insert: "messages", row: database.fitting("messages", { ...without(ASSIGNED, message), ...own }) }];
    }
    const set = database.fitting("messages", { active: message.active ?? 1, compacted: message.compacted ?? 0 });
    return Object.keys(set).some((name) => twin[name] !== set[name])
      ? [{ update: "messages", key: { id: twin.id }, set }]
      : [];
  });
  const table = "session_model_usage", usage = database.columns(table).length > 0 ? packed(table) : [];
  // The database numbers the messages, so adding them twice would show them twice.
  const last = messages.findLast((change) => "insert" in change)?.row;
  return {
    do: "sql",
    path: database.path,
    changes: [
      replaces ? { update: "sessions", key: { id }, set: row } : { insert: "sessions", row },
      ...messages,
      ...usage.length > 0 ? [{ delete: table, key: own }] : [],
      ...usage.map((total) => ({ insert: table, row: database.fitting(table, { ...total, ...own }) })),
    ],
    unless: last &&
      { table: "messages", key: { ...own, timestamp: last.timestamp, role: last.role, content: last.content } },
  };
}

function without(columns: RegExp, row: Row): Row {
  return Object.fromEntries(Object.entries(row).filter(([name]) => !columns.test(name)));
}

/** Titles are unique. */
function freeTitle(database: Database, title: string, id: string): string | null {
  for (let n = 1; title; n++) {
    const tried = n === 1 ? title : `${title} (${n})`;
    if (database.all("SELECT 1 FROM sessions WHERE title = ? AND id != ?", tried, id).length === 0) return tried;
  }
  return null;
}
