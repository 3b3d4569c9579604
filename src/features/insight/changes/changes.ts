import { attempt, Failure } from "../../../base/errors.ts";
import { stat } from "../../../base/files.ts";
import { compareText } from "../../../base/text.ts";
import { amongSessions, keptEvents, pathToday } from "../../ledger/facts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findSession, type LedgerSession, type SessionFilter, sessionsOf } from "../../ledger/sessions.ts";
import { byRow, projectOf } from "../projects.ts";
import { type FileWork, workOn } from "./file_work.ts";
import { type FileRecord, recordsOf } from "./records.ts";

export interface ChangedFile {
  /** Where it is today. */
  path: string;
  /** What the session did. `gone`: it created the file and deleted it again. */
  status: "created" | "modified" | "deleted" | "gone";
  outside: boolean;
  renamed_from: string | null;
  /** It is no longer as the session left it. */
  changed_since: boolean;
  exists: boolean;
}

export interface FileChange {
  path: string;
  outside: boolean;
  records: FileRecord[];
  work: FileWork;
}

export interface Changes {
  session: LedgerSession;
  project: string;
  files: FileChange[];
}

/** The files that a session edited: by default a project's latest that edited any. Undefined if there is none. */
export async function changesOf(ledger: Ledger, filter: SessionFilter, id?: string): Promise<Changes | undefined> {
  const session = id === undefined ? latestEditor(ledger, sessionsOf(ledger, filter)) : findSession(ledger, id, filter);
  if (!session) return undefined;
  const project = projectOf(ledger, session);
  const { spelling } = ledger.context.platform;
  if (!project) throw new Failure(`The folder of the session ${session.id} is not known. aht orphans can help.`);
  // Some agents keep a subagent as a session of its own.
  const subagents = sessionsOf(ledger).filter(({ agent, parent }) => agent === session.agent && parent === session.id);
  const sessions = [session, ...subagents];
  const rows = byRow(sessions);
  const edits = keptEvents(ledger, { kinds: ["edit"], sessions }).filter(({ text }) => text);
  const paths = new Set(edits.map((edit) => pathToday(ledger, rows.get(edit.session)!, edit.text, edit.time)));
  const recorded = await recordsOf(ledger, sessions);
  const ended = Math.max(...sessions.map(({ ended }) => ended));
  const files = [...paths].sort(compareText).map((path): FileChange => {
    const records = recorded.get(path) ?? [];
    return { path, records, work: workOn(path, records, ended), outside: !spelling.contains(project, path) };
  });
  return { session, project, files };
}

export function describeFile({ path, outside, records, work }: FileChange): ChangedFile {
  // An agent may record one edit twice, as its tool call and as its backup, and only one says that the file was new.
  const created =
    records.slice(0, 2).some((record) => (record.kind === "edit" ? record.before : record.content) === null) &&
    typeof work.stretches[0].before !== "string";
  const deleted = work.stretches.at(-1)!.after === null;
  const renames = records.flatMap((record) => record.kind === "edit" && record.renamedFrom || []);
  return {
    path,
    status: statusOf(created, deleted),
    outside,
    renamed_from: renames[0] ?? null,
    changed_since: work.changedSince,
    exists: Boolean(attempt(() => stat(path))),
  };
}

function statusOf(created: boolean, deleted: boolean): ChangedFile["status"] {
  if (created) return deleted ? "gone" : "created";
  return deleted ? "deleted" : "modified";
}

/** A fork that only inherited its edits comes after any session that made some. In a fresh copy, all only inherited. */
function latestEditor({ database }: Ledger, sessions: LedgerSession[]): LedgerSession | undefined {
  const rows = database.all<{ session: number; time: number | null }>(
    `SELECT session, max(time) AS time FROM events
     WHERE kind = 'edit' AND ${amongSessions("session", sessions)} GROUP BY session`,
  );
  const lastEdits = new Map(rows.map(({ session, time }) => [session, time ?? Infinity]));
  const editors = sessions.filter(({ row }) => lastEdits.has(row));
  const latest = editors.find(({ row, inheritedUntil }) => lastEdits.get(row)! > inheritedUntil) ?? editors.at(0);
  return sessions.find(({ agent, id }) => agent === latest?.agent && id === latest.parent) ?? latest;
}
