import { basename, dirname } from "node:path";
import { asText, parseObject } from "../../../base/json.ts";
import type { Database, Row } from "../../../base/sqlite.ts";
import type { Store } from "../../contract/agent.ts";
import { type Bundle, packSession } from "../../contract/bundle.ts";
import { inTable, packRows, type TableRow, withDatabases } from "../../shared/rows.ts";
import type { HermesHistory } from "./history.ts";

const CREDENTIAL = /api_?key|secret|password|authorization|(^|_)token$/i;

export function pack(store: Store, _history: HermesHistory, { sessions }: HermesHistory): Bundle {
  return {
    sessions: withDatabases(sessions, (session, database) => {
      const rows = storedRows(database!, session.id), folder = dirname(session.database);
      const detail = folder === store.root ? undefined : { profile: basename(folder) };
      return packSession(session, [packRows(rows, rows.length > 1 ? "record" : "data", session.updated)], detail);
    }),
    folders: [],
  };
}

export function storedRows(database: Database, id: string): TableRow[] {
  const own = { session_id: id }, below = inTable("session_model_usage", database.rows("session_model_usage", own));
  return [
    ...database.rows("sessions", { id }).map((row) => ({ table: "sessions", row: portable(row), below })),
    ...inTable("messages", database.rows("messages", own, ["id"])),
  ];
}

/** The system prompt names the folder and holds the user's memory. hermes writes a new one when there is none. */
function portable({ system_prompt: _prompt, system_prompt_hash: _hash, ...row }: Row): Row {
  const settings = parseObject(asText(row.model_config));
  const safe = settings && JSON.stringify(settings, (name, value) => CREDENTIAL.test(name) ? undefined : value);
  return { ...row, model_config: safe ?? null };
}
