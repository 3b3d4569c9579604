import { join } from "node:path";
import { list, mtimeOf, readText, stampOf, stat } from "../../../base/files.ts";
import { asMoment, asText, parseObject } from "../../../base/json.ts";
import { ancestry } from "../../../base/typed_path.ts";
import type { History, Session, Store } from "../../contract/agent.ts";
import { readOrReport } from "../../shared/problems.ts";
import { bucketName, DATABASE, META, projectsFolder, slugOf, transcriptsOf, transcriptsUnder } from "./layout.ts";

export interface CursorSession extends Session {
  /** The chat's folder. Of a `partial` session only the transcript is left, and this is where the chat would be. */
  path: string;
  /** For a transcript whose folder is not known: the name that it is filed under. */
  slug?: string;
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
  const alone = readOrReport(problems, projectsFolder(store), () => transcriptsAlone(store, sessions)) ?? [];
  return { sessions: [...sessions, ...alone], folders: [], problems };
}

/** Cursor removes a chat and leaves its transcript, which is then the only copy. Its editor writes such files too. */
function transcriptsAlone(store: Store, chats: CursorSession[]): CursorSession[] {
  const withChat = new Set(chats.map(({ id }) => id));
  const folders = [...chats.map(({ folder }) => folder), ...store.knownFolders].filter(Boolean);
  const bySlug = new Map(folders.map((folder) => [slugOf(folder), folder]));
  return list(projectsFolder(store)).filter(({ isDirectory }) => isDirectory).flatMap(({ name: slug }) => {
    const names = list(transcriptsUnder(store, slug)).map(({ name }) => name.replace(/\.(jsonl|txt)$/, ""));
    const ids = [...new Set(names)].filter((id) => !withChat.has(id) && !id.startsWith("."));
    const folder = ids.length > 0 ? bySlug.get(slug) ?? trustedFolder(store, slug) : "";
    return ids.flatMap((id) => transcriptAlone(store, id, slug, folder) ?? []);
  });
}

function trustedFolder(store: Store, slug: string): string {
  const folder = asText(parseObject(readText(join(projectsFolder(store), slug, ".workspace-trusted")))?.workspacePath);
  return slugOf(folder) === slug ? folder : "";
}

function transcriptAlone(store: Store, id: string, slug: string, folder: string): CursorSession | undefined {
  const base = join(transcriptsUnder(store, slug), id);
  const paths = [join(base, `${id}.jsonl`), `${base}.jsonl`, `${base}.txt`];
  const files = paths.flatMap((path) => stat(path) ?? []).filter(({ size }) => size);
  if (files.length === 0) return undefined;
  const updated = Math.max(...files.map(mtimeOf));
  return {
    id,
    folder,
    began: Math.min(files[0].birthtime?.getTime() ?? updated, updated),
    updated,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    stamp: [folder, ...files.map(stampOf)].join(" "),
    partial: true,
    path: join(store.root, bucketName(folder), id),
    slug: folder ? undefined : slug,
  };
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
