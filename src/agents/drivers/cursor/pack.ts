import { join } from "node:path";
import { textOf } from "../../../base/source.ts";
import type { Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import {
  addMissing,
  type Bundle,
  filesUnder,
  inside,
  type PackedFile,
  packFile,
  packSession,
  packText,
  packTree,
  put,
} from "../../contract/bundle.ts";
import { changedDatabase, packDatabase } from "../../shared/session_databases.ts";
import { pathOfId, type Placed, SESSION, withContent, writeFolder } from "../../shared/session_folders.ts";
import { taskEach } from "../../shared/tasks.ts";
import { describe, describedAt, messagesAt } from "./database.ts";
import type { CursorHistory, CursorSession } from "./history.ts";
import { bucketName, DATABASE, MESSAGES, META, metaAt, SUMMARY, TRANSCRIPT, transcriptsOf } from "./layout.ts";

/** Stands for the chat's id in the names of its transcripts, since a copy gets another. */
const OWN = "chat";

export function pack(store: Store, _history: CursorHistory, { sessions }: CursorHistory): Bundle {
  return { sessions: sessions.map((session) => packSession(session, filesOf(store, session))), folders: [] };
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

function transcriptFiles(store: Store, { id, folder }: CursorSession): PackedFile[] {
  if (!folder) return [];
  const base = join(transcriptsOf(store, folder), id), own = `${TRANSCRIPT}/${OWN}`;
  const roleOf = (name: string) => name === `${id}.jsonl` ? undefined : name.endsWith(".jsonl") ? "log" : "data";
  return [
    ...packFile(`${own}/${OWN}.jsonl`, join(base, `${id}.jsonl`), "log"),
    ...packFile(`${own}.jsonl`, `${base}.jsonl`, "log"),
    ...packFile(`${own}.txt`, `${base}.txt`),
    ...packTree(own, base, roleOf),
  ];
}

export function unpack(store: Store, _history: CursorHistory, { sessions }: Arrivals<CursorSession>): Task[] {
  return taskEach(sessions, (arrival) => unpackSession(store, arrival));
}

function unpackSession(store: Store, { item, id, to, replaces, touched }: ArrivingSession<CursorSession>): Unit {
  const target = pathOfId(join(store.root, bucketName(to)), id);
  const chat = filesUnder(item.files, SESSION).map(([name, file]): Placed => {
    if (name === META) return [name, withContent(file, metaAt(textOf(file), to))];
    if (name !== DATABASE || id === item.id) return [name, file];
    return [name, changedDatabase(file, (copy) => describe(copy, { agentId: id }))];
  });
  if (!to || !chat.some(([name]) => name === META || name === DATABASE)) throw new Error("it is not a Cursor chat");
  const transcripts = filesUnder(item.files, TRANSCRIPT).flatMap(([name, file]) => {
    const [, within, rest] = new RegExp(`^${OWN}(/${OWN}(?=\\.jsonl$))?([./].*)$`).exec(name) ?? [];
    if (!rest) throw new Error(`${JSON.stringify(name)} is not a transcript`);
    const path = inside(transcriptsOf(store, to), `${id}${within ? `/${id}` : ""}${rest}`);
    return (replaces ? put : addMissing)(path, file, {}, touched);
  });
  return { steps: [...transcripts, ...writeFolder(target, chat, replaces?.path, touched)] };
}
