import assert from "node:assert/strict";
import { list } from "../../../src/base/files.ts";
import { fakeDatabase } from "../../support/fake_database.ts";

const OF_TAB = "tab_id TEXT NOT NULL REFERENCES session_tabs(tab_id) ON DELETE CASCADE";
const SCHEMA = `
  CREATE TABLE kv_store (namespace TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (namespace, key));
  CREATE TABLE session_tabs (tab_id TEXT PRIMARY KEY, cwd TEXT, custom_label TEXT, label_cwd TEXT);
  CREATE TABLE sessions (session_id TEXT PRIMARY KEY, ${OF_TAB}, cwd TEXT, current_leaf_entry_id TEXT,
    payload_json TEXT NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL);
  CREATE TABLE session_entries (session_id TEXT NOT NULL REFERENCES sessions(session_id) ON DELETE CASCADE,
    entry_id TEXT NOT NULL, parent_entry_id TEXT, entry_type TEXT NOT NULL, payload_json TEXT NOT NULL,
    ordinal INTEGER NOT NULL, PRIMARY KEY (session_id, entry_id));
  CREATE TABLE session_local_messages (${OF_TAB}, message_id TEXT NOT NULL, created_at INTEGER, cwd TEXT,
    payload_json TEXT NOT NULL, PRIMARY KEY (tab_id, message_id));`;

/** As the app has it between two starts. Only a start imports, and aht relinks nothing from then until the app ends. */
const running = (home) => fakeDatabase(home, ".aethon/state/aethon.sqlite3", SCHEMA);

/** The database as a start of the app leaves it: session files with unknown ids have been imported. */
export function database(home) {
  const db = running(home);
  for (const { name: tab } of list(home.path(".aethon/sessions"))) {
    for (const { name } of list(home.path(".aethon/sessions", tab)).filter(({ name }) => name.endsWith(".jsonl"))) {
      const [header, ...entries] = home.records(`.aethon/sessions/${tab}/${name}`);
      if (header.type !== "session" || db.all("SELECT 1 FROM sessions WHERE session_id = ?", header.id).length) {
        continue;
      }
      addSession(db, tab, header);
      for (const entry of entries) addEntry(db, header.id, entry);
    }
  }
  return db;
}

function addSession(db, tab_id, header) {
  const { id: session_id, cwd } = header, time = Date.parse(header.timestamp);
  db.insert("session_tabs", { tab_id, cwd }, "IGNORE");
  db.insert("sessions", { session_id, tab_id, cwd, payload_json: { header }, created_at: time, updated_at: time });
}

function addEntry(db, session_id, entry, payload_json = entry) {
  const [{ ordinal }] = db.all("SELECT count(*) AS ordinal FROM session_entries WHERE session_id = ?", session_id);
  const ids = { session_id, entry_id: entry.id, parent_entry_id: entry.parentId ?? null };
  db.insert("session_entries", { ...ids, entry_type: entry.type, payload_json, ordinal });
  if (payload_json !== entry) return;
  db.all(
    "UPDATE sessions SET current_leaf_entry_id = ?, updated_at = ? WHERE session_id = ?",
    entry.id,
    Date.now(),
    session_id,
  );
}

function say(home, id, ...messages) {
  using db = running(home);
  if (db.all("SELECT 1 FROM sessions WHERE session_id = ?", id).length === 0) database(home)[Symbol.dispose]();
  for (const message of messages) {
    const [{ parentId }] = db.all("SELECT current_leaf_entry_id AS parentId FROM sessions WHERE session_id = ?", id);
    const timestamp = new Date().toISOString();
    addEntry(db, id, { type: "message", id: crypto.randomUUID().slice(0, 8), parentId, timestamp, message });
  }
}

export const fake = {
  begin(home, cwd, prompt, tab = crypto.randomUUID()) {
    const id = crypto.randomUUID();
    using db = running(home);
    addSession(db, tab, { type: "session", version: 3, id, timestamp: new Date().toISOString(), cwd });
    this.carryOn(home, cwd, id, prompt);
    const call = { type: "toolCall", id: "call_1", name: "bash", arguments: { command: "ls" } };
    say(home, id, { role: "assistant", content: [call] });
    return id;
  },

  carryOn: (home, _folder, id, content) =>
    say(home, id, { role: "user", content }, { role: "assistant", content: [{ type: "text", text: "Noted." }] }),

  sessions(home, folder) {
    if (!home.exists(".aethon")) return [];
    using db = database(home);
    // A tab shows the newest of its sessions for a folder.
    return db.all("SELECT *, max(updated_at) FROM sessions WHERE cwd = ? GROUP BY tab_id", folder).map((session) => {
      const { session_id: id, current_leaf_entry_id: leaf } = session, { header } = JSON.parse(session.payload_json);
      assert.deepEqual([header.id, header.cwd], [id, folder]);
      const rows = db.all(
        "SELECT payload_json FROM session_entries WHERE session_id = ? AND json_valid(payload_json)",
        id,
      );
      const entries = new Map(rows.map((row) => JSON.parse(row.payload_json)).map((entry) => [entry.id, entry])),
        prompts = [];
      for (let entry = entries.get(leaf); entry; entry = entries.get(entry.parentId)) {
        if (entry.message?.role === "user") prompts.unshift(entry.message.content);
      }
      return { id, prompts };
    });
  },

  open: (home) => home.addProcess({ name: "aethon", args: ["/opt/Aethon/aethon"], cwd: "/" }),

  logIn(home, secret) {
    using db = database(home);
    db.insert("kv_store", { namespace: "state", key: "auth", value: secret });
    home.write(".aethon/auth/profiles.json", { key: secret });
  },

  damage(home, _folder, id) {
    using db = database(home);
    for (const cut of ["broken", "half"]) addEntry(db, id, { id: cut, type: "message" }, '{"type":"mess');
  },
};
