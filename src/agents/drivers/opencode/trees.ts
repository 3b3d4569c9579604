// Before the database, OpenCode kept a JSON file for each session, message and part: first below
// `project/<key of the repository>/storage`, then all in one `storage` folder.
import { dirname, join } from "node:path";
import { list, mtimeOf, readText, stampOf, stat } from "../../../base/files.ts";
import { asMoment, asText, type Foreign, parseObject } from "../../../base/json.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import type { Session, Store } from "../../contract/agent.ts";
import { readOrReport } from "../../shared/problems.ts";
import { inData } from "./layout.ts";

/** Where one session's files are. */
export interface Tree {
  info: string;
  /** Has a file for each message. */
  messages: string;
  /** Has a folder for each message. In the later layout, all sessions share it. */
  parts: string;
  /** In the first layout, the name of the folder in `project`. */
  key?: string;
}

interface TreeSession extends Session {
  project: string;
  tree: Tree;
}

export function sharedTree(data: string, project: string, id: string): Tree {
  const storage = join(data, "storage");
  return {
    info: join(storage, "session", project, `${id}.json`),
    messages: join(storage, "message", id),
    parts: join(storage, "part"),
  };
}

export function keyedTree(data: string, key: string, id: string): Tree {
  const below = (kind: string, name: string) => join(data, "project", key, "storage", "session", kind, name);
  return { info: below("info", `${id}.json`), messages: below("message", id), parts: below("part", id), key };
}

/** The names of a folder's JSON files without their ending, in order. */
export function idsIn(folder: string): string[] {
  return list(folder).flatMap(({ name }) => name.endsWith(".json") ? [name.slice(0, -5)] : []).sort();
}

export function recordAt(folder: string, id: string): Foreign {
  return parseObject(readText(join(folder, `${id}.json`)));
}

/** The folders that hold sessions' own files, the later layout first. */
function projectFolders(store: Store): { project: string; infos: string; treeOf(id: string): Tree }[] {
  const data = inData(store);
  const projectsIn = (folder: string, treeOf: typeof sharedTree) =>
    list(folder).filter(({ isDirectory }) => isDirectory).map(({ name: project }) => ({
      project,
      infos: dirname(treeOf(data, project, "").info),
      treeOf: (id: string) => treeOf(data, project, id),
    }));
  return [
    ...projectsIn(join(data, "storage", "session"), sharedTree),
    ...projectsIn(join(data, "project"), keyedTree),
  ];
}

/** Each upgrade left the old files behind, so those of `known` sessions are passed over. */
export function treeSessions(store: Store, known: Set<string>, problems: string[]): TreeSession[] {
  return projectFolders(store).flatMap(({ project, infos, treeOf }) =>
    idsIn(infos).filter((id) => !known.has(id)).flatMap((id) => {
      const tree = treeOf(id);
      known.add(id);
      return readOrReport(problems, tree.info, () => sessionAt(store, id, project, tree)) ?? [];
    })
  );
}

/** All the files that a session has in the older layouts. */
export function leftoversOf(store: Store, id: string): Tree[] {
  return projectFolders(store).filter(({ infos }) => idsIn(infos).includes(id)).map(({ treeOf }) => treeOf(id));
}

/** The folder and repository of a session's first answer, which is all that the first layout records of them. */
export function firstPlace({ messages }: Tree): { cwd: string; root: string } | undefined {
  return idsIn(messages).values().map((id) => recordAt(messages, id)?.path).find((path) => asText(path?.cwd));
}

function sessionAt(store: Store, id: string, project: string, tree: Tree): TreeSession {
  const file = Deno.statSync(tree.info), messages = stat(tree.messages);
  const said = messages
    ? store.facts.of(tree.messages, messages, () => ({
      folder: tree.key ? firstPlace(tree)?.cwd : undefined,
      bytes: filesOf(tree).reduce((sum, path) => sum + (stat(path)?.size ?? 0), 0),
    }))
    : undefined;
  const { directory, ...facts } = store.facts.of(tree.info, file, () => {
    const info = parseObject(readText(tree.info));
    if (info?.id !== id) throw new Error("it is not a session of a layout that aht knows");
    return {
      directory: asText(info.directory),
      began: asMoment(info.time?.created) || mtimeOf(file),
      updated: asMoment(info.time?.updated) || mtimeOf(file),
      parent: asText(info.parentID) || undefined,
    };
  });
  const folder = directory || (said?.folder ?? ""), stamp = `${stampOf(file)} ${messages && stampOf(messages)}`;
  return { ...facts, id, folder: looksAbsolute(folder) ? folder : "", bytes: said?.bytes ?? 0, stamp, project, tree };
}

/** The files of a session's messages and their parts. */
export function filesOf({ messages, parts }: Tree): string[] {
  return idsIn(messages).flatMap((id) => [
    join(messages, `${id}.json`),
    ...idsIn(join(parts, id)).map((part) => join(parts, id, `${part}.json`)),
  ]);
}
