import { isRepository } from "../../agents/shared/checkouts.ts";
import { AGENTS } from "../../agents/mod.ts";
import type { Context } from "../../projects/context.ts";
import { isHistory, Owners } from "../../projects/owners.ts";
import { presenceOf } from "../../projects/presence.ts";
import type { State } from "../../projects/state.ts";
import { surveyStores } from "../../projects/stores.ts";
import { AWAY, type Badge, discsFor } from "./drawing.ts";

const AGENT = "agent:";
const GIT = "git";

/** For the folder of each project that is there: its agents, `away`, or `aht` if it has no history yet. */
export async function agentsByFolder(context: Context, state: State): Promise<Map<string, string[]>> {
  const surveys = await surveyStores(context, state);
  const owners = new Owners(state, context.platform.spelling);
  const holdings = owners.holdings(surveys);
  const found = new Map<string, string[]>();
  const unread = new Set(surveys.filter(({ error }) => error).map(({ agent }) => agent.name));
  for (const [id, project] of state.registry.projects) {
    const folder = owners.folderOf(id)!;
    const presence = presenceOf(id, { ...project, real_path: folder });
    if (presence !== "present" && presence !== "unmarked") continue;
    const used = new Set(
      holdings.get(id)?.filter(({ item }) => isHistory(item)).map(({ survey }) => survey.agent.name),
    );
    const agents = AGENTS.map(({ name }) => name)
      .filter((name) => used.has(name) || (unread.has(name) && project.stores?.[name]));
    if (project.away) found.set(folder, ["away"]);
    else found.set(folder, agents.length > 0 ? agents : ["aht"]);
  }
  return found;
}

/** What a folder should show under the settings. */
export function marksFor({ settings }: Context, folder: string, agents: readonly string[] = []): string[] {
  return [
    ...settings.icons_agent ? agents.map((name) => AGENT + name) : [],
    ...settings.icons_git && isRepository(folder) ? [GIT] : [],
  ];
}

export function badgeOf(marks: readonly string[]): Badge {
  const agents = marks.filter((mark) => mark !== GIT).map((mark) => mark.slice(AGENT.length));
  const git = marks.includes(GIT);
  if (agents.includes("away")) return { discs: [AWAY], git };
  return { discs: agents.length > 0 ? discsFor(agents) : [], git };
}
