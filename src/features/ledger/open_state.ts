import type { Context } from "../../projects/context.ts";
import { OpenSessions } from "../../projects/open_sessions.ts";
import { openStore, Survey } from "../../projects/stores.ts";
import type { LedgerSession } from "./sessions.ts";

/** Whether a session is open. It is `maybe` when its agent runs in its folder with a session that cannot be told. */
export async function openStateOf(
  context: Context,
  { id, folder, listing: { source } }: LedgerSession,
): Promise<"open" | "maybe" | "closed"> {
  if (source.store === undefined) return "closed";
  const survey = await Survey.of(source.agent, openStore(context, source.agent, source.store, [folder]));
  // One that can be released is held by the agent's server, with nobody using it.
  const inUse = (await survey.live()).filter(({ release }) => !release);
  if (inUse.some(({ session }) => session === id)) return "open";
  return new OpenSessions(inUse, context.platform.spelling).has(id, folder) ? "maybe" : "closed";
}
