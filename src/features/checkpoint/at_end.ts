import type { Context } from "../../projects/context.ts";
import { recordedAround } from "./project.ts";
import { isCovered, record } from "./take.ts";

/**
 * Records the files as an agent has left them, unless its start got no checkpoint. The user's prompt waits for this, so
 * old checkpoints are left for the next start to clear away.
 */
export async function takeEndCheckpoint(context: Context, folder: string): Promise<void> {
  const found = isCovered(context, folder) ? recordedAround(context, folder) : undefined;
  if (!found?.checkpoints.length || found.store.label?.cut_off) return;
  using _lock = await found.store.lock();
  await record(context, found.store, found.project, { cause: "end" });
}
