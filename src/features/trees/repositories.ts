// What can be told of git repositories from the names in a folder.
import { upFrom } from "./names.ts";

type Names = ReadonlyMap<string, { kind: string }>;

/** Content-addressed, so two copies of a repository cannot disagree on one. */
const OBJECT = /^(objects\/([0-9a-f]{2}\/[0-9a-f]+$|pack\/(pack|loose)-)|lfs\/objects\/)/;
/** Files that git and agents rewrite while only looking. */
const NOISE = /^(worktrees\/.+\/)?(index|FETCH_HEAD|ORIG_HEAD|AUTO_MERGE|gc\.log|opencode)$/;

/** A name in a git directory, which is empty if the folder itself is a bare repository. */
export function inGitDir(dir: string, name: string): string {
  return dir ? `${dir}/${name}` : name;
}

/** The git directories among some names: nested ones, those of submodules and bare ones too. */
export class GitDirs {
  private constructor(readonly all: ReadonlySet<string>) {}

  static of(...trees: Names[]): GitDirs {
    const dirs = trees.flatMap((tree) =>
      tree.keys().filter((name) => name === "HEAD" || name.endsWith("/HEAD")).map((name) => name.slice(0, -5))
        .filter((dir) => isGitDir(tree, dir)).toArray()
    );
    return new GitDirs(new Set(dirs.sort()));
  }

  /** The innermost git directory that is a name or holds it, and the rest of the name. */
  locate(name: string): { dir: string; rest: string } | undefined {
    const dir = upFrom(name).find((above) => this.all.has(above));
    if (dir !== undefined) return { dir, rest: name.slice(dir.length + 1) };
    return this.all.has("") ? { dir: "", rest: name } : undefined;
  }
}

/** Git asks for `refs` too, but a repository that lost that empty folder still has all its commits. */
export function isGitDir(tree: Names, dir: string): boolean {
  const kindOf = (name: string) => tree.get(inGitDir(dir, name))?.kind;
  const isLikely = /(^|\/)\.git$/.test(dir) || kindOf("refs") === "folder";
  return isLikely && kindOf("HEAD") === "file" && kindOf("objects") === "folder";
}

/** These two take a name inside a git directory. */
export function isGitObject(rest: string): boolean {
  return OBJECT.test(rest);
}

export function isGitNoise(rest: string): boolean {
  return NOISE.test(rest);
}
