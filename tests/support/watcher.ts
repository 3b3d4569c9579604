import { watcherReport } from "../../src/features/setup/watcher_control.ts";
import { fromSource, PROGRAM, until } from "./home.ts";

/** The command line of the program under test. */
export const AHT = PROGRAM ? [PROGRAM] : fromSource();

/** Starts a watcher in a home, and waits until it has caught up. Disposing of it ends it. */
export async function startWatcher(home, env = {}, [program, ...args] = [...home.program(), "watch"]) {
  const child = new Deno.Command(program, {
    args,
    cwd: home.dir,
    env: { ...home.env, AHT_NO_BACKUP: "1", ...env },
    clearEnv: true,
    stdin: "null",
    stdout: "null",
  }).spawn();
  const log = () => home.exists(".aht/aht.log") ? home.read(".aht/aht.log") : "";
  const watcher = {
    pid: child.pid,
    status: child.status,
    log,
    until: (check, what) => until(check, () => `${what}\n${log()}`),
    ready: () => watcher.until(() => watcherReport(home.context())?.ready, "the watcher to be ready"),
    async [Symbol.asyncDispose]() {
      try {
        child.kill();
      } catch {
        // It has ended by itself.
      }
      await child.status;
    },
  };
  await watcher.ready().catch(async (error) => {
    await watcher[Symbol.asyncDispose]();
    throw error;
  });
  return watcher;
}
