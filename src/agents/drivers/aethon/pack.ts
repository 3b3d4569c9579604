import { join } from "node:path";
import { readText, stat } from "../../../base/files.ts";
import { asText, jsonLines, parseObject } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import type { Database } from "../../../base/sqlite.ts";
import type { Store } from "../../contract/agent.ts";
import {
  type Bundle,
  type PackedFile,
  packFile,
  packFolder,
  packSession,
  packText,
  packTree,
} from "../../contract/bundle.ts";
import { withDatabases } from "../../shared/rows.ts";
import type { AethonHistory, AethonSession } from "./history.ts";
import { CHAT, ENTRIES, LABEL, MEMORY, TITLE } from "./layout.ts";

/** Every session is packed in pi's format, which Aethon imports by itself. */
export function pack(store: Store, _history: AethonHistory, { sessions, folders }: AethonHistory): Bundle {
  return {
    sessions: withDatabases(sessions, (session, database) => {
      const { title, shown } = database ? tabInRows(database, session) : tabInFiles(store, session);
      const more = (name: string, records: unknown[], role: PackedFile["role"]) =>
        records.length > 0 ? [packText(name, jsonLines(records), role, session.updated)] : [];
      return packSession(session, [
        ...database ? [entriesOf(database, session)] : packFile(ENTRIES, session.file!, "log"),
        ...more(TITLE, title ? [{ type: "session_info", name: title }] : [], "record"),
        ...more(CHAT, shown.filter((message) => message && (message.cwd ?? session.folder) === session.folder), "data"),
      ]);
    }),
    folders: folders.filter(({ kind, minor }) => kind === MEMORY && !minor).map((state) =>
      packFolder(
        state,
        state.paths!.flatMap((path, i) => packTree(`${i}`, path, (name) => name === "meta.json" ? undefined : "data")),
      )
    ),
  };
}

export function entriesOf(database: Database, { id, folder, began, updated }: AethonSession): PackedFile {
  const own = { session_id: id }, [row] = database.rows("sessions", own);
  const saved = parseObject(asText(row?.payload_json))?.header, timestamp = new Date(began).toISOString();
  const header = { type: "session", version: 3, timestamp, ...saved, id, cwd: folder };
  const entries = database.rows("session_entries", own, ["ordinal"]).map(({ payload_json }) => `${payload_json}\n`);
  return packText(ENTRIES, jsonLines([header]) + entries.join(""), entries.length > 0 ? "log" : "data", updated);
}

function tabInRows(database: Database, { tab, folder }: AethonSession) {
  const [row] = database.rows("session_tabs", { tab_id: tab });
  return {
    title: (row?.label_cwd ?? folder) === folder ? asText(row?.custom_label) : "",
    shown: database.rows("session_local_messages", { tab_id: tab }, ["created_at", "message_id"])
      .map(({ payload_json }) => parseObject(asText(payload_json))),
  };
}

function tabInFiles(store: Store, { tab }: AethonSession) {
  const folder = join(store.root, "sessions", tab), path = join(folder, CHAT);
  return {
    title: readText(join(folder, LABEL))?.trim(),
    shown: stat(path) ? [...lines({ path })].map((line) => line.record()) : [],
  };
}
