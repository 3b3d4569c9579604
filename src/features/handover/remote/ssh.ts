import { dirname, join } from "node:path";
import { attempt, Failure, Refused } from "../../../base/errors.ts";
import { discard, lstat, stat } from "../../../base/files.ts";
import { definedVariables, findProgram, type Ran } from "../../../base/programs.ts";
import { shellWord } from "../../../base/text.ts";
import { expandPath } from "../../../base/typed_path.ts";
import type { Context } from "../../../projects/context.ts";
import { PARTIAL_FOLDER } from "../../../projects/excludes.ts";
import {
  ask,
  type Connection,
  isSupported,
  type Reach,
  reasonIn,
  type Remote,
  SCRIPT_SHELL,
  type Transfer,
  WIDER_PATH,
} from "./connection.ts";

/** Where rsync writes a file there. After a cut, a half-written one must not pass for the user's. */
const DRAFT_FOLDER = ".aht-rsync.tmp";

/** Only what macOS's own rsync knows too, which is openrsync or 2.6.9. */
const RSYNC_FLAGS = [
  ...["--perms", "--times", "--ignore-times", "--from0", "--files-from=-"],
  ...[`--partial-dir=${PARTIAL_FOLDER}`, "--progress"],
];

/** The rsync to run here. On macOS a package manager's is newer and faster than the system's, so it comes first. */
export function rsyncHere(context: Context): string | undefined {
  const { settings, env, platform } = context;
  if (settings.rsync_path) return expandPath(settings.rsync_path, context);
  const newer = platform.name === "macos" ? "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin:" : "";
  return findProgram("rsync", { PATH: newer + (env.PATH ?? "") });
}

/**
 * The one connection that all of a command's work shares: the system's ssh, with the user's configuration, and rsync
 * through it. The first script logs in, so let it end before the next.
 */
export function connect(context: Context, remote: Remote, { interactive = false }: Reach = {}): Connection {
  if (!isSupported(context)) throw new Refused("Windows cannot reach other machines yet. Run aht under WSL for that.");
  const ssh = findProgram("ssh", context.env);
  if (!ssh) throw new Failure("There is no ssh on this machine. Install OpenSSH's client.");
  // Not TMPDIR: on macOS it is too long for a socket's name.
  const folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "aht-ssh-" });
  const options = [
    `ControlPath=${join(folder, "s")}`,
    "ControlMaster=auto",
    "ControlPersist=60",
    "ConnectTimeout=15",
    "ServerAliveInterval=15",
    "RequestTTY=no",
    "RemoteCommand=none",
    "ClearAllForwardings=yes",
    ...interactive ? [] : ["BatchMode=yes"],
  ].map((option) => `-o${option}`);
  let reached = false;
  const shell = async (script: string): Promise<Ran> => {
    const ran = await pipe(context, [ssh, ...options, "--", remote.ssh, ...SCRIPT_SHELL], script);
    if ((reached ||= ran.stdout !== "")) return ran;
    throw new Failure(`${remote.name} cannot be reached: ${reasonIn(ran.stderr)}\nTry: ssh ${remote.ssh}`);
  };

  /** A script that takes the place of ssh, since openrsync drops the quotes in `--rsync-path`. */
  function launcherFor(there: string): string {
    const path = Deno.makeTempFileSync({ dir: folder });
    const command = [ssh!, ...options, "--", remote.ssh, rsyncIn(there)].map(shellWord).join(" ");
    // The first two words are the host and the name of the program.
    Deno.writeTextFileSync(path, `shift 2\nexec ${command} "$@"\n`);
    return path;
  }

  async function rsync(transfer: Transfer, flags: string[], ends: (remoteEnd: string) => string[]): Promise<void> {
    if (transfer.names.length === 0) return;
    const program = rsyncHere(context);
    if (!program) throw new Failure("There is no rsync on this machine. Install it.");
    const command = [
      program,
      ...flags,
      ...RSYNC_FLAGS,
      ...context.settings.handover_compress ? ["--compress"] : [],
      `--rsh=/bin/sh ${launcherFor(transfer.there)}`,
      ...ends("remote:./"),
    ];
    // Without the dot, a name that starts with # would be a comment.
    const list = transfer.names.map((name) => `./${name}\0`).join("");
    const { ok, stderr } = await pipe(context, command, list, transfer.here, progressReader(transfer.onBytes));
    if (!ok) throw new Failure(`Copying files with ${remote.name} stopped: ${reasonIn(stderr)}`);
  }

  /** openrsync cannot send a link that leads nowhere, so a script makes those. */
  async function send(transfer: Transfer): Promise<void> {
    const { here, there, names } = transfer;
    const isDangling = (path: string) => !attempt(() => stat(path)) && lstat(path)?.isSymlink;
    const { links = [], rest = [] } = Object.groupBy(names, (name) => isDangling(join(here, name)) ? "links" : "rest");
    const commands = links.map((name) => {
      const [target, path] = [Deno.readLinkSync(join(here, name)), `${there}/${name}`];
      return `mkdir -p ${shellWord(dirname(path))} && ln -sfn -- ${shellWord(target)} ${shellWord(path)} || exit`;
    });
    if (links.length > 0) await ask(connection, "make links", commands.join("\n"));
    await sendExisting({ ...transfer, names: rest });
  }

  /** rsync fails at a name that has gone since it was listed, such as an editor's draft. */
  async function sendExisting(transfer: Transfer): Promise<void> {
    try {
      await rsync(transfer, ["--links", `--temp-dir=${DRAFT_FOLDER}`], (end) => ["./", end]);
    } catch (error) {
      const names = transfer.names.filter((name) => lstat(join(transfer.here, name)));
      if (names.length === transfer.names.length) throw error;
      await sendExisting({ ...transfer, names });
    }
  }

  /** openrsync fails where the earlier version of a name is anything but a file. */
  async function fetch(transfer: Transfer): Promise<void> {
    const { basis, onBytes } = transfer;
    const hasVersion = (name: string) => basis && attempt(() => lstat(join(basis, name))?.isFile);
    const { changed = [], fresh = [] } = Object.groupBy(
      transfer.names,
      (name) => hasVersion(name) ? "changed" : "fresh",
    );
    const ends = (end: string) => [end, "./"];
    let first = 0;
    await rsync(
      { ...transfer, names: changed, onBytes: (done) => onBytes?.(first = done) },
      [`--copy-dest=${basis}`],
      ends,
    );
    await rsync({ ...transfer, names: fresh, onBytes: (done) => onBytes?.(first + done) }, [], ends);
  }

  const connection: Connection = {
    remote,
    shell,
    send,
    fetch,
    async [Symbol.asyncDispose]() {
      await pipe(context, [ssh, ...options, "-Oexit", "--", remote.ssh], "");
      discard(folder);
    },
  };
  return connection;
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
  const run = `mkdir ${DRAFT_FOLDER} 2>/dev/null; rsync "$@"; status=$?; rm -rf ${DRAFT_FOLDER}; exit $status`;
  return `sh -c '${enter}; ${run}' rsync`;
}

/** Runs a program on some input. Its output goes to `onOutput` instead of the result, if that is given. */
async function pipe(
  { env, home }: Pick<Context, "env" | "home">,
  [program, ...args]: readonly string[],
  input: string,
  cwd = home,
  onOutput?: (text: string) => void,
): Promise<Ran> {
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program, { args, cwd, env: definedVariables(env), clearEnv: true, ...streams })
    .spawn();
  const read = async (stream: ReadableStream<Uint8Array>, take?: (text: string) => void) => {
    const decoder = new TextDecoder();
    let all = "";
    for await (const piece of stream) {
      const text = decoder.decode(piece, { stream: true });
      if (take) take(text);
      else all += text;
    }
    return all;
  };
  // A program that ends early closes its input, and its status tells why.
  const written = ReadableStream.from([new TextEncoder().encode(input)]).pipeTo(child.stdin).catch(() => {});
  const [stdout, stderr] = await Promise.all([read(child.stdout, onOutput), read(child.stderr), written]);
  return { ok: (await child.status).success, stdout, stderr };
}
