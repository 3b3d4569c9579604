import { join } from "node:path";
import { list, mtimeOf, readText, stampOf, stat } from "../../../base/files.ts";
import { asMoment, asText, parseObject } from "../../../base/json.ts";
import { ancestry } from "../../../base/typed_path.ts";
import type { History, Session, Store } from "../../contract/agent.ts";
import { readOrReport } from "../../shared/problems.ts";
import { bucketName, DATABASE, META, transcriptsOf } from "./layout.ts";

export interface CursorSession extends Session {
  path: string;
}

export type CursorHistory = History<CursorSession>;

interface Meta {
  /** The folder that it names and those above, by their keys. */
  folders: Record<string, string>;
  cwd: string;
  began: number;
}

export function history(store: Store): CursorHistory {
  const problems: string[] = [], sessions: CursorSession[] = [];
  let known: Map<string, string> | undefined;
  for (const { name: key, isDirectory } of list(store.root)) {
    const bucket = join(store.root, key);
    if (!isDirectory || key.startsWith(".")) continue;
    if (!/^[0-9a-f]{32}$/.test(key)) {
      problems.push(`${bucket} is not in a layout that aht knows.`);
      continue;
    }
    const chats = (readOrReport(problems, bucket, () => list(bucket)) ?? []).filter(({ isDirectory }) => isDirectory)
      .flatMap(({ name: id }) => {
        const path = join(bucket, id);
        return readOrReport(problems, path, () => ({ id, path, meta: metaOf(store, path) })) ?? [];
      });
    // Cursor goes by the bucket, whatever a chat says.
    const owner = chats.map(({ meta }) => meta?.folders[key]).find(Boolean) ??
      (known ??= new Map(store.knownFolders.map((folder) => [bucketName(folder), folder]))).get(key);
    for (const { id, path, meta } of chats) {
      const session = readOrReport(
        problems,
        path,
        () => sessionAt(store, id, path, owner ?? meta?.cwd ?? "", meta?.began),
      );
      if (session) sessions.push(session);
    }
  }
  return { sessions, folders: [], problems };
}

function metaOf(store: Store, chat: string): Meta | undefined {
  const path = join(chat, META), info = stat(path);
  return info && store.facts.of(path, info, () => {
    const meta = parseObject(readText(path)), cwd = asText(meta?.cwd);
    const folders = Object.fromEntries(ancestry(cwd).map((folder) => [bucketName(folder), folder]));
    return { folders, cwd, began: asMoment(meta?.createdAtMs) };
  });
}

function sessionAt(store: Store, id: string, path: string, folder: string, began?: number): CursorSession | undefined {
  const own = [META, DATABASE, `${DATABASE}-wal`].map((name) => join(path, name));
  const transcript = folder ? [join(transcriptsOf(store, folder), id, `${id}.jsonl`)] : [];
  // Merely reading the database leaves an empty log behind.
  const [chat, copy] = [own, transcript].map((paths) =>
    paths.flatMap((file) => stat(file) ?? []).filter(({ size }) => size)
  );
  if (chat.length === 0) {
    if (list(path).some(({ name }) => !name.startsWith(DATABASE))) {
      throw new Error("it is not in a layout that aht knows");
    }
    return;
  }
  const files = [...chat, ...copy], updated = Math.max(...files.map(mtimeOf));
  return {
    id,
    folder,
    began: began || Math.min(chat[0].birthtime?.getTime() ?? updated, updated),
    updated,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    stamp: [folder, ...files.map(stampOf)].join(" "),
    path,
  };
}
