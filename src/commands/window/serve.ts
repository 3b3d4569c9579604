import { startWorker } from "../../base/workers.ts";
import { serveWindow, type WindowServer } from "../../frontends/window/server.ts";
import type { Invocation } from "../../frontends/cli/command.ts";
import { specGroups } from "../../frontends/cli/catalog.ts";

/** Serves the window with this program's commands. */
export async function serve({ context }: Invocation): Promise<WindowServer> {
  return serveWindow(await context(), {
    declared: specGroups().flatMap(({ specs }) => specs.map(({ name }) => name)),
    startRunner: () => startWorker("commands/window/command_worker.ts"),
  });
}
