import { startWorker } from "../../../base/workers.ts";
import { COMMAND_GROUPS } from "../../../commands/catalog.ts";
import type { Context } from "../../../projects/context.ts";
import { serveWindow, type WindowServer } from "../../window/server.ts";
import { LEGACY_GROUPS } from "../legacy.ts";

/** Serves the window with this program's commands. */
export async function serve(context: Context): Promise<WindowServer> {
  return await serveWindow(context, {
    declared: [
      ...COMMAND_GROUPS.flatMap(({ commands }): string[] => commands.map(({ spec }) => spec.name)),
      ...LEGACY_GROUPS.flatMap(({ specs }) => specs.map(({ name }) => name)),
    ],
    startRunner: () => startWorker("frontends/window/command_worker.ts"),
  });
}
