import type { LiveSession } from "../../agents/contract/agent.ts";
import type { Context } from "../../projects/context.ts";
import type { State } from "../../projects/state.ts";
import { surveyStores } from "../../projects/stores.ts";

/** Sentences for the user. Any blocker means that nothing is done. */
export interface Objections {
  blockers: string[];
  warnings: string[];
}

/** A blocker if the files to change are no longer those of the dry run that the user has agreed to. */
export function objectionsToDrift(fingerprint: string, agreed: string | undefined): string[] {
  const hasDrifted = agreed !== undefined && agreed !== fingerprint;
  return hasDrifted ? ["Files have changed since the plan was shown. Look at it again."] : [];
}

/** The sessions that are open in a folder or below it, each with its agent's label. */
export async function sessionsIn(context: Context, state: State, folders: readonly string[]) {
  const open: (LiveSession & { label: string })[] = [], { spelling } = context.platform;
  for (const survey of await surveyStores(context, state, folders)) {
    for (const live of await survey.live()) {
      // After a move, an agent's own record has the old path and its process the new one.
      const places = [
        live.folder,
        survey.history.sessions.find(({ id }) => id === live.session)?.folder,
        live.pid === undefined ? undefined : context.platform.processes.get(live.pid)?.cwd,
      ];
      const isHere = places.some((place) => place && folders.some((folder) => spelling.contains(folder, place)));
      if (isHere && !live.release) open.push({ ...live, label: survey.agent.label });
    }
  }
  return open;
}

/** A session that is at work, or may be, stands in the way of changing a folder's files. An idle one does not. */
export async function objectionsToChanging(context: Context, state: State, folder: string): Promise<Objections> {
  const objections: Objections = { blockers: [], warnings: [] };
  for (const { label, state: doing } of await sessionsIn(context, state, [folder])) {
    if (doing === "idle") objections.warnings.push(`${label} is open in this folder, and will not know of the change.`);
    else if (doing === "unknown") {
      objections.blockers.push(`${label} is open in this folder and may be working. Quit it.`);
    } else objections.blockers.push(`${label} is working in this folder. Let it finish, or stop it.`);
  }
  return objections;
}
