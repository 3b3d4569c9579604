import { dirname, join, sep } from "node:path";
import { list, mtimeOf, readText, stampOf } from "../../../base/files.ts";
import { asText, asTime, parseObject } from "../../../base/json.ts";
import { type Line, lines } from "../../../base/lines.ts";
import type { Source } from "../../../base/source.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import type { History, Session, Store } from "../../contract/agent.ts";
import { type FileState, foldersByKey, type StateKind, statesAt } from "../../shared/state_files.ts";
import { readOrReport } from "../../shared/problems.ts";
import { chatsIn, HASHED, hashOf, KEYED, keyOf, RUNTIME } from "./layout.ts";

export interface QwenSession extends Session {
  /** The folder under `projects`. */
  bucket: string;
  archived: boolean;
  /** How the names of the files beside the transcript go on after `<id>.`. */
  companions: string[];
}

export type QwenHistory = History<QwenSession, FileState>;

const WORKTREE = /[\\/]\.qwen[\\/]worktrees[\\/].*/;

export function besideTranscript({ bucket, archived, id }: QwenSession, ending = "jsonl"): string {
  return join(chatsIn(bucket, archived), `${id}.${ending}`);
}

/** The line whose `cwd` says whose a session is. */
export function ownerLine(file: Source): Line | undefined {
  return lines(file).take(10).find((line) => looksAbsolute(asText(line.record()?.cwd)));
}

export function history(store: Store): QwenHistory {
  const problems: string[] = [], sessions: QwenSession[] = [];
  for (const { name: key } of list(store.root)) {
    for (const archived of [false, true]) {
      const chats = chatsIn(store.root + sep + key, archived);
      const names = (readOrReport(problems, chats, () => list(chats)) ?? []).map(({ name }) => name);
      for (const [id, group] of Map.groupBy(names, (name) => name.split(".")[0])) {
        if (!id || !group.includes(`${id}.jsonl`)) continue;
        const companions = group.map((name) => name.slice(id.length + 1)).filter((ending) => ending !== "jsonl");
        const path = `${chats}${sep}${id}.jsonl`,
          found = readOrReport(problems, path, () => sessionAt(store, key, path));
        if (found) sessions.push({ ...found, id, bucket: store.root + sep + key, archived, companions });
      }
    }
  }
  const known = [...sessions.map(({ folder }) => folder), ...store.knownFolders];
  const statesIn = (parent: string, nameOf: typeof hashOf, kinds: StateKind[]) => {
    const owners = foldersByKey(known, (folder) => nameOf(store, folder));
    return (readOrReport(problems, parent, () => list(parent)) ?? []).flatMap(({ name }) =>
      owners(name).flatMap((folder) => {
        const place = join(parent, name);
        return readOrReport(problems, place, () => statesAt(place, folder, kinds)) ?? [];
      })
    );
  };
  const folders = [
    ...statesIn(store.root, keyOf, KEYED),
    ...statesIn(join(dirname(store.root), "tmp"), hashOf, HASHED),
  ];
  return { sessions, folders, problems };
}

function sessionAt(store: Store, key: string, path: string): Omit<Session, "id"> | undefined {
  const info = Deno.statSync(path), updated = mtimeOf(info);
  if (info.size === 0) return;
  const [cwd, began] = store.facts.of(path, info, (): [string, number] => {
    const first = ownerLine({ path })?.record();
    if (!first?.sessionId) throw new Error("it does not begin as a session does");
    return [first.cwd, asTime(first.timestamp) ?? 0];
  });
  // When Qwen itself takes a session to another folder, only the runtime file says so.
  const fits = (folder: string) => folder !== "" && keyOf(store, folder) === key;
  const folder = [cwd, cwd.replace(WORKTREE, "")].find(fits) ??
    [asText(parseObject(readText(path.replace(/jsonl$/, RUNTIME)))?.work_dir)].find(fits) ?? cwd;
  return { folder, began: began || updated, updated, bytes: info.size, stamp: stampOf(info) };
}

export function subagentsOf({ bucket, id }: Pick<QwenSession, "bucket" | "id">): string {
  return join(bucket, "subagents", id);
}
