import { join } from "node:path";
import { readText } from "../../../base/files.ts";
import type { Refs } from "../record.ts";
import type { Tree } from "./tree.ts";

export function isInGit(name: string): boolean {
  return /(^|\/)\.git\//.test(name);
}

/** Files that git and agents rewrite while only looking. Whatever was staged also shows as a new object. */
export function isGitNoise(name: string): boolean {
  return /(^|\/)\.git\/((modules|worktrees)\/.+\/)?(index|FETCH_HEAD|ORIG_HEAD|AUTO_MERGE|gc\.log|opencode)$/.test(
    name,
  );
}

/** The repositories in a tree, with those of submodules, innermost first. */
export function gitDirsOf(tree: Tree): string[] {
  return [...tree.keys()].filter((name) => name.endsWith("/HEAD") && isInGit(name)).map((name) => name.slice(0, -5))
    .filter((dir) => tree.get(`${dir}/objects`)?.kind === "folder").sort((a, b) => b.length - a.length);
}

/** The files that hold a repository's refs. */
export function refFiles(tree: Tree, dir: string): string[] {
  const isRef = (name: string) => name.startsWith(`${dir}/refs/`) && !name.endsWith(".lock");
  return [`${dir}/packed-refs`, `${dir}/HEAD`, ...tree.keys().filter(isRef)]
    .filter((name) => tree.get(name)?.kind === "file");
}

/** The refs of every repository in a tree whose files are below `root`. */
export function readRefs(root: string, tree: Tree): Refs {
  return Object.fromEntries(
    gitDirsOf(tree).map((dir) => [
      dir,
      Object.fromEntries(
        refFiles(tree, dir).flatMap((name) => {
          const text = readText(join(root, name)) ?? "", ref = name.slice(dir.length + 1);
          if (ref !== "packed-refs") return [[ref, text.trim()]];
          return [...text.matchAll(/^([0-9a-f]{40,64}) (refs\/\S+)$/gm)].map(([, commit, ref]) => [ref, commit]);
        }).filter(([ref]) => !ref.split("/").some((part) => /^\.|^$/.test(part))),
      ),
    ]),
  );
}
