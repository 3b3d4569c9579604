// Work in a repository that no ref holds, and that its copy must not replace.
import { inGitDir } from "../../trees/repositories.ts";
import { sameContent, type Tree } from "../files/tree.ts";
import { linesOf, type Side } from "./side.ts";

export interface Copies {
  source: Side;
  target: Side;
  /** What the two last agreed on. */
  base: Tree;
  /** The git directory. */
  dir: string;
}

const STAGED = ["-c", "core.fsmonitor=false", "diff-index", "--cached", "--ignore-submodules", "HEAD", "--"];
/** The user's own lines in a repository: remotes, settings, and what must never be committed. */
const SETTINGS = ["config", "info/exclude"];

/** Whether the target's index holds content that the source has never had. */
export async function hasStagedWork({ source, target, base, dir }: Copies): Promise<boolean> {
  const name = inGitDir(dir, "index");
  const index = target.tree.get(name);
  if (!index || [base, source.tree].some((tree) => sameContent(index, tree.get(name)))) return false;
  const [staged = ""] = await target.git(dir, [STAGED]);
  const blobs = [...staged.matchAll(/^:\d+ 1[02]\d+ \w+ (\w+) /gm)].map(([, blob]) => blob);
  const known = await source.git(dir, blobs.map((blob) => ["cat-file", "-e", blob]));
  return known.includes(undefined);
}

/** The branches that the target's linked worktrees have checked out, unless the source has worked in those too. */
export async function branchesInWorktrees(
  { source, target, base, dir }: Copies,
  names: readonly string[],
): Promise<Set<string>> {
  const isUsedAtSource = (head: string) => {
    const index = head.replace(/HEAD$/, "index");
    return source.tree.has(index) && !sameContent(source.tree.get(index), base.get(index));
  };
  const heads = names.filter((rest) => /^worktrees\/[^/]+\/HEAD$/.test(rest)).map((rest) => inGitDir(dir, rest));
  const lines = await linesOf(target, heads.filter((head) => !isUsedAtSource(head)));
  return new Set(lines.flat().map((line) => line.replace(/^ref: /, "")));
}

/** The settings files that the source has changed so that they lack lines of the target's, as a new clone does. */
export async function settingsAtRisk({ source, target, base, dir }: Copies): Promise<string[]> {
  const changed = SETTINGS.map((rest) => inGitDir(dir, rest))
    .filter((name) => source.tree.has(name) && !sameContent(source.tree.get(name), base.get(name)));
  const ours = await linesOf(target, changed);
  const theirs = await linesOf(source, changed);
  return changed.filter((_, i) => ours[i].some((line) => !line.startsWith("#") && !theirs[i].includes(line)));
}
