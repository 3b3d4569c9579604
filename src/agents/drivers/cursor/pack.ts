import { basename, dirname, join } from "node:path";
import type { Store } from "../../contract/agent.ts";
import { type Bundle, type PackedFile, packFile, packSession, packText, packTree } from "../../contract/bundle.ts";
import { packDatabase } from "../../shared/session_databases.ts";
import { SESSION } from "../../shared/session_folders.ts";
import { describedAt, messagesAt } from "./database.ts";
import type { CursorHistory, CursorSession } from "./history.ts";
import { DATABASE, MESSAGES, slugOf, SUMMARY, TRANSCRIPT, transcriptsUnder } from "./layout.ts";

/** Stands for the chat's id in the names of its transcripts, since a copy gets another. */
export const OWN = "chat";

export function pack(store: Store, _history: CursorHistory, { sessions }: CursorHistory): Bundle {
  return {
    sessions: sessions.map((session) => packSession(session, filesOf(store, session), keyOf(session))),
    folders: [],
  };
}

function keyOf({ folder, slug, path }: CursorSession): { key: string } | undefined {
  return folder ? undefined : { key: slug ?? basename(dirname(path)) };
}

function filesOf(store: Store, session: CursorSession): PackedFile[] {
  const { path, updated } = session, database = join(path, DATABASE), description = describedAt(database);
  const transcripts = transcriptFiles(store, session);
  const messages = transcripts.some(({ role }) => role === "log") ? "" : messagesAt(database);
  return [
    ...transcripts,
    ...messages ? [packText(MESSAGES, messages, "record", updated)] : [],
    ...description ? [packText(SUMMARY, JSON.stringify({ title: description.name }), "record", updated)] : [],
    ...packTree(SESSION, path, (name) => name.startsWith(DATABASE) ? undefined : "data"),
    // With the key that its blobs may be encrypted with: that is no login, and without it they would be lost.
    ...packDatabase(`${SESSION}/${DATABASE}`, database),
  ];
}

function transcriptFiles(store: Store, { id, folder, slug }: CursorSession): PackedFile[] {
  if (!folder && !slug) return [];
  const base = join(transcriptsUnder(store, slug ?? slugOf(folder)), id), own = `${TRANSCRIPT}/${OWN}`;
  const roleOf = (name: string) => name === `${id}.jsonl` ? undefined : name.endsWith(".jsonl") ? "log" : "data";
  return [
    ...packFile(`${own}/${OWN}.jsonl`, join(base, `${id}.jsonl`), "log"),
    ...packFile(`${own}.jsonl`, `${base}.jsonl`, "log"),
    ...packFile(`${own}.txt`, `${base}.txt`),
    ...packTree(own, base, roleOf),
  ];
}
