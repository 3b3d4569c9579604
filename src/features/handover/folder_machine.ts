import { dirname, join } from "node:path";
import { Failure } from "../../base/errors.ts";
import { discard, lstat, readText } from "../../base/files.ts";
import { type Connection, type Remote, SCRIPT_SHELL } from "./connection.ts";
import { pipe } from "./ssh.ts";

/**
 * A folder in place of a machine, for tests: `<host>/home` is its home, `bin` its programs and `proc` its processes.
 * The file `cut` holds how many scripts and copied files it takes until the connection breaks.
 */
export function folderMachine(folders: string, remote: Remote): Connection {
  const root = join(folders, remote.ssh), home = join(root, "home");
  if (!lstat(home)) throw new Failure(`${remote.name} cannot be reached: there is no folder ${home}`);
  const env = { HOME: home, PATH: `${root}/bin:/usr/bin:/bin`, SHELL: "true", AHT_PROC: join(root, "proc") };
  let left = Number(readText(join(root, "cut")) ?? Infinity);
  const proceed = () => {
    if (left-- <= 0) throw new Failure(`The connection to ${remote.name} was cut.`);
  };
  const copy = (from: string, to: string, names: readonly string[], filesOnly: boolean) => {
    for (const name of names) {
      proceed();
      const source = join(from, name), target = join(to, name), info = lstat(source);
      if (!info || (filesOnly && !info.isFile)) continue;
      if (!(info.isDirectory && lstat(target)?.isDirectory)) discard(target);
      Deno.mkdirSync(info.isDirectory ? target : dirname(target), { recursive: true });
      if (info.isSymlink) Deno.symlinkSync(Deno.readLinkSync(source), target);
      else {
        if (info.isFile) Deno.copyFileSync(source, target);
        Deno.chmodSync(target, info.mode! & 0o7777);
        Deno.utimeSync(target, info.mtime!, info.mtime!);
      }
    }
  };
  return {
    remote,
    async shell(script) {
      proceed();
      // The shell's own kill would reach this machine's processes.
      const ran = await pipe({ env, home }, SCRIPT_SHELL, `kill() { "${root}/bin/kill" "$@"; }\n${script}`);
      // A script can also take effect without its reply arriving.
      proceed();
      return ran;
    },
    send: ({ here, there, names }) => Promise.try(copy, here, there, names, false),
    fetch: ({ here, there, names }) => Promise.try(copy, there, here, names, true),
    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
}
