import { startWorker } from "../../../base/workers.ts";
import { serveWindow, type WindowServer } from "../../../window/server.ts";
import type { Invocation } from "../../command.ts";

/** Serves the window with this program's commands. */
export async function serve({ context, groups }: Invocation): Promise<WindowServer> {
  return serveWindow(await context(), {
    declared: groups.flatMap(({ commands }) => commands.map(({ name }) => name)),
    startRunner: () => startWorker("cli/commands/window/command_worker.ts"),
  });
}
