import { asText } from "../../../base/json.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import type { Database } from "../../../base/sqlite.ts";
import type { History, Store } from "../../contract/agent.ts";
import { bytesOfRows, firstOfEach, readDatabases, type RowSession } from "../../shared/databases.ts";
import { readOrReport } from "../../shared/problems.ts";
import { databasesOf, inMs, PROJECTS, SCHEMA } from "./layout.ts";

export interface HermesSession extends RowSession {
  database: string;
  /** The session that it continues, was branched from or works for. */
  follows?: string;
}

export type HermesHistory = History<HermesSession>;

/** The same database holds conversations from chat platforms, which belong to no project. */
const LOCAL_SOURCES = /^(cli|local|tui|desktop|acp|subagent|cron|tool)$/;
const SESSIONS =
  `SELECT s.id, s.source, s.cwd, s.started_at, s.parent_session_id, s.end_reason, length(s.title) AS title,
  m.id AS message, m.timestamp FROM sessions s
  LEFT JOIN messages m ON m.id = (SELECT id FROM messages WHERE session_id = s.id ORDER BY timestamp DESC, id DESC LIMIT 1)
  ORDER BY s.started_at, s.id`;
const BYTES = "SELECT total(octet_length(content)) AS bytes FROM messages WHERE session_id = ?";

export function history(store: Store): HermesHistory {
  const problems: string[] = [];
  const sessions = readDatabases(databasesOf(store, "state.db"), SCHEMA, problems, (one) => sessionsIn(store, one));
  const listed = readOrReport(
    problems,
    "The list of projects",
    () => readDatabases(databasesOf(store, "projects.db"), PROJECTS, problems, listedIn),
  );
  const folders = [...new Set(listed)].map((folder) => ({ kind: "project list", folder, minor: true }));
  return { sessions: firstOfEach(sessions), folders, problems };
}

function listedIn(database: Database): string[] {
  return database.all("SELECT path FROM project_folders UNION SELECT primary_path FROM projects")
    .map(({ path }) => asText(path)).filter(looksAbsolute);
}

function sessionsIn(store: Store, database: Database): HermesSession[] {
  const folders = new Map<unknown, string>();
  return database.all(SESSIONS).filter(({ source }) => LOCAL_SOURCES.test(asText(source))).flatMap((row) => {
    const id = asText(row.id);
    // A continuation or a subagent often records no folder of its own.
    const folder = asText(row.cwd) || (folders.get(row.parent_session_id) ?? "");
    if (!looksAbsolute(folder)) return [];
    folders.set(id, folder);
    const stamp = [folder, row.title, row.message, row.end_reason].join(),
      follows = asText(row.parent_session_id) || undefined;
    return [{
      id,
      folder,
      began: inMs(row.started_at),
      updated: inMs(row.timestamp ?? row.started_at),
      bytes: bytesOfRows(store, database, id, stamp, BYTES),
      stamp,
      parent: row.source === "subagent" ? follows : undefined,
      follows,
      database: database.path,
    }];
  });
}
