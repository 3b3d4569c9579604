import { dirname, join } from "node:path";
import { attempt, Failure } from "../../../base/errors.ts";
import { lstat, stat } from "../../../base/files.ts";
import { failedWith } from "../../../base/program_failures.ts";
import { findProgram } from "../../../base/programs.ts";
import { shellWord } from "../../../base/text.ts";
import { expandPath } from "../../../base/typed_path.ts";
import type { Context } from "../../../projects/context.ts";
import { PARTIAL_FOLDER } from "../../../projects/excludes.ts";
import { ask, type Connection, type Transfer, WIDER_PATH } from "./connection.ts";
import { pipe } from "./pipe.ts";

/** Where rsync writes a file there. After a cut, a half-written one must not pass for the user's. */
const DRAFT_FOLDER = ".aht-rsync.tmp";

/** Only what macOS's own rsync knows too, which is openrsync or 2.6.9. */
const RSYNC_FLAGS = [
  ...["--perms", "--times", "--ignore-times", "--from0", "--files-from=-"],
  ...[`--partial-dir=${PARTIAL_FOLDER}`, "--progress"],
];

/** Each end starts in the folder that is copied. */
const HERE = "./";
const THERE = "remote:./";

/** The rsync to run here. On macOS a package manager's is newer and faster than the system's, so it comes first. */
export function rsyncHere(context: Context): string | undefined {
  const { settings, env, platform } = context;
  if (settings.rsync_path) return expandPath(settings.rsync_path, context);
  const newer = platform.name === "macos" ? "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin:" : "";
  return findProgram("rsync", { PATH: newer + (env.PATH ?? "") });
}

/** Copies files through a connection. See `Connection` for `send` and `fetch`. */
export class Rsync {
  /** `login` is the ssh command that reaches the machine, and `scratch` a private folder here. */
  constructor(
    private readonly context: Context,
    private readonly connection: Connection,
    private readonly login: readonly string[],
    private readonly scratch: string,
  ) {}

  /** openrsync cannot send a link that leads nowhere, so a script makes those. */
  async send(transfer: Transfer): Promise<void> {
    const { here, there, names } = transfer;
    const isDangling = (path: string) => !attempt(() => stat(path)) && lstat(path)?.isSymlink;
    const { links = [], rest = [] } = Object.groupBy(names, (name) => isDangling(join(here, name)) ? "links" : "rest");
    const commands = links.map((name) => {
      const target = Deno.readLinkSync(join(here, name));
      const path = `${there}/${name}`;
      return `mkdir -p ${shellWord(dirname(path))} && ln -sfn -- ${shellWord(target)} ${shellWord(path)} || exit`;
    });
    if (links.length > 0) await ask(this.connection, "make links", commands.join("\n"));
    await this.sendExisting({ ...transfer, names: rest });
  }

  /** openrsync fails where the earlier version of a name is anything but a file. */
  async fetch(transfer: Transfer): Promise<void> {
    const { names, basis, onBytes } = transfer;
    const hasVersion = (name: string) => basis && attempt(() => lstat(join(basis, name))?.isFile);
    const { changed = [], fresh = [] } = Object.groupBy(names, (name) => hasVersion(name) ? "changed" : "fresh");
    let first = 0;
    const ofChanged: Transfer = { ...transfer, names: changed, onBytes: (done) => onBytes?.(first = done) };
    await this.run(ofChanged, [`--copy-dest=${basis}`], [THERE, HERE]);
    await this.run({ ...transfer, names: fresh, onBytes: (done) => onBytes?.(first + done) }, [], [THERE, HERE]);
  }

  /** rsync fails at a name that has gone since it was listed, such as an editor's draft. */
  private async sendExisting(transfer: Transfer): Promise<void> {
    try {
      await this.run(transfer, ["--links", `--temp-dir=${DRAFT_FOLDER}`], [HERE, THERE]);
    } catch (error) {
      const names = transfer.names.filter((name) => lstat(join(transfer.here, name)));
      if (names.length === transfer.names.length) throw error;
      await this.sendExisting({ ...transfer, names });
    }
  }

  private async run(transfer: Transfer, flags: string[], ends: [from: string, to: string]): Promise<void> {
    if (transfer.names.length === 0) return;
    const { context, connection } = this;
    const program = rsyncHere(context);
    if (!program) throw new Failure("There is no rsync on this machine. Install it.");
    const command = [
      program,
      ...flags,
      ...RSYNC_FLAGS,
      ...context.settings.handover_compress ? ["--compress"] : [],
      `--rsh=/bin/sh ${this.launcherFor(transfer.there)}`,
      ...ends,
    ];
    // Without the dot, a name that starts with # would be a comment.
    const list = transfer.names.map((name) => `./${name}\0`).join("");
    const { ok, stderr } = await pipe(context, command, list, transfer.here, progressReader(transfer.onBytes));
    if (!ok) throw new Failure(failedWith(`Copying files with ${connection.remote.name} stopped`, stderr));
  }

  /** A script that takes the place of ssh, since openrsync drops the quotes in `--rsync-path`. */
  private launcherFor(there: string): string {
    const path = Deno.makeTempFileSync({ dir: this.scratch });
    const command = [...this.login, rsyncIn(there)].map(shellWord).join(" ");
    // The first two words are the host and the name of the program.
    Deno.writeTextFileSync(path, `shift 2\nexec ${command} "$@"\n`);
    return path;
  }
}

/** Adds up the figures that `--progress` prints for one file after another. */
function progressReader(onBytes: Transfer["onBytes"]): (text: string) => void {
  let finished = 0;
  return (text) => {
    for (const [, figure, isLast] of text.matchAll(/(\d[\d,.]*) +\d+%[^\r\n(]*(\(xfe?r#)?/g)) {
      const done = finished + Number(figure.replace(/\D/g, ""));
      if (isLast) finished = done;
      onBytes?.(done);
    }
  };
}

/** Starts rsync in a folder. In octal, no login shell can misread the path, and rsync takes nothing in it as a pattern. */
function rsyncIn(folder: string): string {
  const octal = [...new TextEncoder().encode(`${folder}/.`)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`);
  const enter = `cd "$(printf "${octal.join("")}")" || exit; PATH=/opt/homebrew/bin:${WIDER_PATH}`;
  const run = `mkdir -p ${DRAFT_FOLDER}; rsync "$@"; status=$?; rm -rf ${DRAFT_FOLDER}; exit $status`;
  return `sh -c '${enter}; ${run}' rsync`;
}
