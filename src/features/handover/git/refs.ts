import { join } from "node:path";
import { Failure } from "../../../base/errors.ts";
import { readText } from "../../../base/files.ts";
import { inGitDir } from "../../trees/repositories.ts";
import type { Tree } from "../files/tree.ts";
import type { Side } from "./side.ts";

/**
 * A repository's refs and `HEAD`, each with its commit or with `ref: NAME`. A stash entry, oldest first, has the key
 * `stash COMMIT` and its message.
 */
export type RefTable = Record<string, string>;

export const STASH = "stash ";
const VALUE = /^([0-9a-f]{40,64}|ref: refs\/\S+)$/;

export function usesReftable(tree: Tree, dir: string): boolean {
  return tree.has(inGitDir(dir, "reftable/tables.list"));
}

/** The commit that `HEAD` stands for, if there is one yet. */
export function headOf(table: RefTable): string | undefined {
  return table[branchOf(table)];
}

/** The ref that is checked out, which is `HEAD` itself if that is detached. */
export function branchOf(table: RefTable): string {
  return table.HEAD?.startsWith("ref: ") ? table.HEAD.slice("ref: ".length) : "HEAD";
}

/** Whether a name inside a git directory holds refs. */
export function holdsRefs(rest: string): boolean {
  return /^(HEAD|packed-refs|logs\/refs\/stash|(refs|reftable)\/.*)$/.test(rest) && !rest.endsWith(".lock");
}

/** `names` are those of the git directory, without it. */
export async function readRefs(side: Side, dir: string, names: readonly string[]): Promise<RefTable> {
  const rows = usesReftable(side.tree, dir) ? await askGit(side, dir) : await readFiles(side, dir, names);
  // These become names of files and words of commands, and one side is untrusted.
  const isSound = ([ref, value]: string[]) =>
    /^stash [0-9a-f]{40,64}$/.test(ref) || (/^(HEAD|refs(\/[^./\0][^/\0]*)+)$/.test(ref) && VALUE.test(value));
  return Object.fromEntries(rows.filter((row) => row[0] !== "refs/stash" && isSound(row)));
}

async function readFiles(side: Side, dir: string, names: readonly string[]): Promise<string[][]> {
  const files = names.filter((rest) => holdsRefs(rest) && side.tree.get(inGitDir(dir, rest))?.kind === "file");
  const folder = await side.folderWith(files.map((rest) => inGitDir(dir, rest)));
  const textOf = (rest: string) => files.includes(rest) ? readText(join(folder, dir, rest)) ?? "" : "";
  const packed = [...textOf("packed-refs").matchAll(/^(\w+) (refs\/\S+)$/gm)].map(([, commit, ref]) => [ref, commit]);
  const loose = files.filter((rest) => /^(HEAD$|refs\/)/.test(rest)).map((ref) => [ref, textOf(ref).trim()]);
  const stashes = [...textOf("logs/refs/stash").matchAll(/^\w+ (\w+) [^\t\n]*\t?(.*)$/gm)];
  return [...packed, ...loose, ...stashes.map(([, commit, message]) => [STASH + commit, message])];
}

async function askGit(side: Side, dir: string): Promise<string[][]> {
  const value = "%(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)";
  const [refs, branch, commit, stashes = ""] = await side.git(dir, [
    ["for-each-ref", `--format=%(refname)%09${value}`],
    ["symbolic-ref", "HEAD"],
    ["rev-parse", "--verify", "HEAD"],
    ["log", "--walk-reflogs", `--format=${STASH}%H%x09%gs`, "refs/stash", "--"],
  ]);
  if (refs === undefined) {
    throw new Failure(`${dir} keeps its refs as a reftable, which takes git 2.45 or later on both machines.`);
  }
  const lines = [...refs.split("\n"), ...stashes.split("\n").reverse(), `HEAD\t${branch ? `ref: ${branch}` : commit}`];
  return lines.map((line) => line.split("\t"));
}

/** The git commands that make some updates. */
export function updateCommands(updates: RefTable): string[][] {
  return Object.entries(updates).map(([ref, value]) => {
    if (ref.startsWith(STASH)) {
      return ["update-ref", "--create-reflog", "-m", value || "aht", "refs/stash", ref.slice(STASH.length)];
    }
    const symbolic = value.startsWith("ref: ");
    return symbolic ? ["symbolic-ref", ref, value.slice("ref: ".length)] : ["update-ref", "--no-deref", ref, value];
  });
}
