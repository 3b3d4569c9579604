import { startWorker } from "../../base/workers.ts";
import { serveWindow, type WindowServer } from "../../frontends/window/server.ts";
import type { Invocation } from "../../frontends/cli/command.ts";

/** Serves the window with this program's commands. */
export async function serve({ context, groups }: Invocation): Promise<WindowServer> {
  return serveWindow(await context(), {
    declared: groups.flatMap(({ commands }) => commands.map(({ name }) => name)),
    startRunner: () => startWorker("commands/window/command_worker.ts"),
  });
}
