import type { Context } from "../../projects/context.ts";
import { Owners } from "../../projects/owners.ts";
import { loadState, type State } from "../../projects/state.ts";
import { type Survey, surveyStores } from "../../projects/stores.ts";
import { Panes } from "../terminals/panes.ts";
import { agentsInPanes, type PaneAgent } from "../terminals/pane_agents.ts";
import type { Pane } from "../terminals/terminal.ts";
import type { Arrangement, SavedPane } from "./snapshot.ts";

/** The terminals, and the agents in them. */
export interface OpenTerminals {
  panes: Panes;
  state: State;
  /** None while no terminal runs. */
  surveys: Survey[];
  agents: PaneAgent[];
}

/** Reads the panes of every running terminal, and finds the agents in them. */
export async function readTerminals(context: Context): Promise<OpenTerminals> {
  const panes = await Panes.read(context);
  const state = loadState(context);
  const surveys = panes.all.length > 0 ? await surveyStores(context, state) : [];
  return { panes, state, surveys, agents: await agentsInPanes(context, panes, surveys) };
}

/** What each running terminal has open. */
export function arrangementsOf(context: Context, { panes, state, agents }: OpenTerminals): Arrangement[] {
  const { places } = new Owners(state, context.platform.spelling);
  const saved = (pane: Pane): SavedPane => {
    const { pid, ...facts } = pane;
    const running = agents.find((running) => running.pane === pane);
    const folder = pane.folder || (panes.processes.get(pid)?.cwd ?? context.home);
    const owner = places.around(folder);
    // An agent names its session before the first prompt, when there is nothing to resume yet.
    const session = running?.survey.history.sessions.find(({ id }) => id === running.session)?.id;
    return {
      ...facts,
      folder,
      project: owner && { id: owner.project, root: owner.root },
      ...running && { agent: running.survey.agent.name, session, args: running.flags },
    };
  };
  return [...panes.layouts].filter(([, { windows }]) => windows.length > 0).map(([{ name }, { run, windows }]) => ({
    terminal: name,
    run,
    windows: windows.map((window) => ({
      ...window,
      tabs: window.tabs.map((tab) => ({ ...tab, panes: tab.panes.map(saved) })),
    })),
  }));
}
