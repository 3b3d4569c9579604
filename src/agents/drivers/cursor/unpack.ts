import { join } from "node:path";
import { asText } from "../../../base/json.ts";
import { textOf } from "../../../base/source.ts";
import type { Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { addMissing, filesUnder, inside, put } from "../../contract/bundle.ts";
import { placeByKey } from "../../shared/arriving.ts";
import { changedDatabase } from "../../shared/session_databases.ts";
import { pathOfId, type Placed, SESSION, withContent, writeFolder } from "../../shared/session_folders.ts";
import { taskEach } from "../../shared/tasks.ts";
import { describe } from "./database.ts";
import type { CursorHistory, CursorSession } from "./history.ts";
import { bucketName, DATABASE, META, metaAt, TRANSCRIPT, transcriptsOf } from "./layout.ts";
import { OWN } from "./pack.ts";

export function unpack(store: Store, _history: CursorHistory, { sessions }: Arrivals<CursorSession>): Task[] {
  return taskEach(sessions, (arrival) => unpackSession(store, arrival));
}

function unpackSession(store: Store, arrival: ArrivingSession<CursorSession>): Unit {
  const { item, id, to, replaces, touched } = arrival;
  const target = pathOfId(to ? join(store.root, bucketName(to)) : placeByKey(store.root, arrival), id);
  const chat = filesUnder(item.files, SESSION).map(([name, file]): Placed => {
    if (name === META && to) return [name, withContent(file, metaAt(textOf(file), to))];
    if (name !== DATABASE || id === item.id) return [name, file];
    return [name, changedDatabase(file, (copy) => describe(copy, { agentId: id }))];
  });
  if (!item.partial && !chat.some(([name]) => name === META || name === DATABASE)) {
    throw new Error("it is not a Cursor chat");
  }
  const transcripts = filesUnder(item.files, TRANSCRIPT).flatMap(([name, file]) => {
    const [, within, rest] = new RegExp(`^${OWN}(/${OWN}(?=\\.jsonl$))?([./].*)$`).exec(name) ?? [];
    if (!rest) throw new Error(`${JSON.stringify(name)} is not a transcript`);
    const path = inside(transcriptsOf(store, to || asText(item.detail?.key)), `${id}${within ? `/${id}` : ""}${rest}`);
    return (replaces ? put : addMissing)(path, file, {}, touched);
  });
  if (item.partial) return { steps: transcripts };
  return {
    steps: [...transcripts, ...writeFolder(target, chat, replaces?.partial ? undefined : replaces?.path, touched)],
  };
}
