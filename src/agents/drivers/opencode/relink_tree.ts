import { readText } from "../../../base/files.ts";
import { asList, type Json, parseObject } from "../../../base/json.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Step, Unit } from "../../../plan/steps.ts";
import type { Move, Store } from "../../contract/agent.ts";
import type { OpenCodeSession } from "./history.ts";
import { inData } from "./layout.ts";
import type { Project } from "./project.ts";
import { filesOf, firstPlace, keyedTree, sharedTree } from "./trees.ts";

/** The ways in which a repository's path has been made into a name in `project`. */
const KEYS: ((root: string) => string)[] = [
  (root) => root.replace(/^[\\/]/, "").replace(/\W/g, "-"),
  (root) => root.replace(/^[\\/]/, "").replace(/[\\/]/g, "-"),
  (root) => root.replace(/[^a-zA-Z0-9]/g, "-"),
  (root) => root.replace(/[\\/]/g, "-"),
];

/** Moves a session of an older layout. Its snapshots stay behind, so `/undo` is left no files to delete. */
export function relinkTree(store: Store, { item, to, paths }: Move<OpenCodeSession>, project: Project): Unit {
  const tree = item.tree!, data = inData(store), info = parseObject(readText(tree.info));
  const edit = (path: string, ...changes: [at: string[], was: Json | undefined, value: Json][]): Step[] => {
    const needed = changes.filter(([, was, value]) => was !== undefined && was !== value);
    return needed.length ? [{ do: "edit", path, changes: needed.map(([at, was, value]) => ({ at, was, value })) }] : [];
  };
  const edits = filesOf(tree).flatMap((path) => {
    const record = parseObject(readText(path)), { cwd, root } = record?.path ?? {};
    if (record?.type === "patch" && asList(record.files).length > 0) return edit(path, [["files"], record.files, []]);
    if (!tree.key || typeof cwd !== "string" || typeof root !== "string") return [];
    return edit(path, [["path", "cwd"], cwd, paths.apply(cwd)], [["path", "root"], root, paths.apply(root)]);
  });
  const root = tree.key && firstPlace(tree)?.root, keyOf = KEYS.find((keyOf) => root && keyOf(root) === tree.key);
  const target = tree.key
    ? keyedTree(data, keyOf?.(paths.apply(root!)) ?? tree.key, item.id)
    : sharedTree(data, project.id, item.id);
  return {
    steps: [
      ...edits,
      ...edit(tree.info, [["directory"], info?.directory, to], [["projectID"], info?.projectID, project.id]),
      ...moveAll((["parts", "messages", "info"] as const).map((name) => ({ from: tree[name], to: target[name] }))),
    ],
  };
}
