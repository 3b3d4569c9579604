import { join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { run } from "../../../base/programs.ts";
import { bytesOf } from "../../../base/source.ts";
import { shellWord } from "../../../base/text.ts";
import { withoutGitVariables } from "../../trees/tracked.ts";
import { download } from "../files/download.ts";
import type { Part } from "../files/parts.ts";
import type { Tree } from "../files/tree.ts";
import { ask } from "../remote/connection.ts";
import type { RemoteCopy } from "../remote_copy.ts";

/** A part on one of the two machines. Repositories are joined by the same code in both directions. */
export interface Side {
  tree: Tree;
  /** A folder on this machine that has these files of the tree. */
  folderWith(names: readonly string[]): Promise<string>;
  /** What each git command prints in a git directory, or undefined where it fails. */
  git(dir: string, commands: readonly string[][]): Promise<(string | undefined)[]>;
}

/** Where a part's files are downloaded to. */
export function incomingOf({ scratch }: RemoteCopy, { thereRoot }: Part): string {
  return join(scratch, "incoming", digest("sha1", thereRoot).slice(0, 8));
}

export function sideHere({ context }: RemoteCopy, { here, hereRoot }: Part): Side {
  const env = withoutGitVariables(context.env);
  return {
    tree: here,
    folderWith: () => Promise.resolve(hereRoot),
    async git(dir, commands) {
      const outputs = [];
      for (const args of commands) {
        const { ok, stdout } = await run(["git", `--git-dir=${join(hereRoot, dir)}`, ...args], { env });
        outputs.push(ok ? stdout.trim() : undefined);
      }
      return outputs;
    },
  };
}

export function sideThere(copy: RemoteCopy, part: Part): Side {
  const { there, thereRoot, hereRoot } = part;
  const incoming = incomingOf(copy, part);
  return {
    tree: there,
    async folderWith(names) {
      await download(copy, { thereRoot, there, incoming, hereRoot }, names);
      return incoming;
    },
    async git(dir, commands) {
      if (commands.length === 0) return [];
      const lines = commands.map((args) => `git ${args.map(shellWord).join(" ")} 2>/dev/null; printf '\\0%s\\0' $?`);
      const script = [`GIT_DIR=${shellWord(join(thereRoot, dir))}; export GIT_DIR`, ...lines].join("\n");
      const fields = (await ask(copy.connection, "ask git", script)).split("\0");
      return commands.map((_, i) => fields[2 * i + 1] === "0" ? fields[2 * i].trim() : undefined);
    },
  };
}

/** The lines of some files, byte for byte. A file that the side lacks has none. */
export async function linesOf(side: Side, names: readonly string[]): Promise<string[][]> {
  const present = names.filter((name) => side.tree.get(name)?.kind === "file");
  if (present.length === 0) return names.map(() => []);
  const folder = await side.folderWith(present);
  const read = (name: string) => bytesOf({ path: join(folder, name) }).toString("latin1").split("\n").filter(Boolean);
  return names.map((name) => present.includes(name) ? read(name) : []);
}
