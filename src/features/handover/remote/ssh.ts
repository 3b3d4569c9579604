import { join } from "node:path";
import { Failure, Refused } from "../../../base/errors.ts";
import { discard } from "../../../base/files.ts";
import { failedWith } from "../../../base/program_failures.ts";
import { findProgram, type Ran } from "../../../base/programs.ts";
import type { Context } from "../../../projects/context.ts";
import { type Connection, isSupported, OutOfReach, type Reach, type Remote, SCRIPT_SHELL } from "./connection.ts";
import { pipe } from "./pipe.ts";
import { Rsync } from "./rsync.ts";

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
  const login = [ssh, ...options, "--", remote.ssh];
  let reached = false;
  const shell = async (script: string): Promise<Ran> => {
    const ran = await pipe(context, [...login, ...SCRIPT_SHELL], script);
    if ((reached ||= ran.stdout !== "")) return ran;
    throw new OutOfReach(`${failedWith(`${remote.name} cannot be reached`, ran.stderr)}\nTry: ssh ${remote.ssh}`);
  };
  const rsync = (): Rsync => new Rsync(context, connection, login, folder);
  const connection: Connection = {
    remote,
    shell,
    send: (transfer) => rsync().send(transfer),
    fetch: (transfer) => rsync().fetch(transfer),
    async [Symbol.asyncDispose]() {
      await pipe(context, [ssh, ...options, "-Oexit", "--", remote.ssh], "");
      discard(folder);
    },
  };
  return connection;
}
