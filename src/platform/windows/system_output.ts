/**
 * What one of the system's own listing tools prints. Its exit code says little: finding nothing counts as failure.
 * The watcher and the tray have no console, so with `Deno.Command` each call would open a console window of its own.
 */
export function systemOutput(program: string, ...args: string[]): string {
  const { stdout, error } = globalThis.process.getBuiltinModule("node:child_process")
    .spawnSync(program, args, { stdio: ["ignore", "pipe", "ignore"], encoding: "utf8", windowsHide: true });
  if (error) throw error;
  return stdout;
}
