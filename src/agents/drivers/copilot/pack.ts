import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { mtimeOf, readText, stat } from "../../../base/files.ts";
import { Database } from "../../../base/sqlite.ts";
import type { Store } from "../../contract/agent.ts";
import { type Bundle, type PackedFile, packFile, packSession, packText, packTree } from "../../contract/bundle.ts";
import { packDatabase } from "../../shared/session_databases.ts";
import { SESSION } from "../../shared/session_folders.ts";
import type { CopilotHistory, CopilotSession } from "./history.ts";
import { DATABASE, EVENTS, OLDER_JSON, OLDER_LOG, REWIND_INDEX, SUMMARY, WORKSPACE } from "./layout.ts";
import { parseWorkspace } from "./workspace.ts";

export function pack(_store: Store, _history: CopilotHistory, { sessions }: CopilotHistory): Bundle {
  return { sessions: sessions.map((session) => packSession(session, filesOf(session))), folders: [] };
}

function filesOf({ path, older, updated }: CopilotSession): PackedFile[] {
  if (older) return path.endsWith(".json") ? packFile(OLDER_JSON, path, "record") : packFile(OLDER_LOG, path, "log");
  const database = join(path, DATABASE), name = `${SESSION}/${DATABASE}`, workspace = join(path, WORKSPACE);
  const { name: title, summary, user_named } = parseWorkspace(readText(workspace) ?? "") ?? {};
  const todos = attempt(() => {
    using opened = new Database(database);
    return opened.rows("todos").map(({ title, status }) => ({ title, status }));
  });
  const text = JSON.stringify({ title: title ?? summary, chosen: user_named === "true", todos });
  const changed = [workspace, database].flatMap((file) => stat(file) ?? []).map(mtimeOf);
  return [
    ...packTree(SESSION, path, (name) => name === DATABASE ? undefined : roleOf(name)),
    // A database that SQLite cannot read is still the user's.
    ...attempt(() => packDatabase(name, database)) ?? packFile(name, database),
    packText(SUMMARY, text, "record", Math.max(updated, ...changed)),
  ];
}

export function roleOf(name: string): PackedFile["role"] | undefined {
  if (/^(inuse\.|session\.db-)|^(?!files\/).*\.lock$/.test(name)) return;
  return name === EVENTS ? "log" : name === REWIND_INDEX ? "record" : "data";
}
