import { delimiter, join } from "node:path";
import { Failure } from "../../../base/errors.ts";
import { failedWith } from "../../../base/program_failures.ts";
import { findProgram, run } from "../../../base/programs.ts";
import type { Context } from "../../../projects/context.ts";
import { staged, stagingFolder } from "./staged.ts";
import { type Target, Unreachable } from "./target.ts";

const FOLDER_NOT_FOUND = 3;
/** The watcher's PATH is not the shell's. */
const USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin"];
/** The next sync tries again, so rclone need not go on for minutes. */
const FLAGS = ["--ask-password=false", "--retries=1", "--low-level-retries=3", "--contimeout=15s"];

/** `REMOTE:PATH` of the user's own rclone configuration. */
export function rcloneTarget({ env, home }: Context, remote: string): Target {
  const program = findProgram("rclone", env) ?? findProgram("rclone", { PATH: USUAL_FOLDERS.join(delimiter) });
  if (!program) throw new Failure("There is no rclone on this computer. Install it, and set up a remote with it.");
  let sizes = new Map<string, number>();

  async function rclone(args: string[], { mayBeAbsent = false } = {}): Promise<string | undefined> {
    const { ok, code, stdout, stderr } = await run([program!, ...args, ...FLAGS], { env, cwd: home });
    if (ok) return stdout;
    if (mayBeAbsent && code === FOLDER_NOT_FOUND) return undefined;
    throw new Unreachable(failedWith(`rclone ${args[0]} failed on ${remote}`, stderr));
  }

  async function withFiles(names: readonly string[], ...args: string[]): Promise<void> {
    if (names.length === 0) return;
    using stage = stagingFolder();
    const file = join(stage.path, "names");
    Deno.writeTextFileSync(file, `${names.join("\n")}\n`);
    await rclone([...args, `--files-from-raw=${file}`, "--no-traverse"]);
  }

  return {
    async list(prefix) {
      const args = [
        "lsjson",
        remote,
        "-R",
        "--files-only",
        "--no-modtime",
        "--no-mimetype",
        `--include=/${prefix}*/**`,
      ];
      const files: { Path: string; Size: number }[] = JSON.parse(await rclone(args, { mayBeAbsent: true }) ?? "[]");
      sizes = new Map(files.map(({ Path, Size }) => [Path, Size]));
      return sizes;
    },
    async create() {
      await rclone(["mkdir", remote]);
    },
    ...staged({
      sizes: () => sizes,
      send: (folder, names) => withFiles(names, "copy", folder, remote, "--ignore-times"),
      fetch: (folder, names) => withFiles(names, "copy", remote, folder),
    }),
    remove: (names) => withFiles(names, "delete", remote),
    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
}
