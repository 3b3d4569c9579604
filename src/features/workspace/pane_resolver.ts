import { dirname, isAbsolute } from "node:path";
import { keptFlags } from "../../agents/shared/kept_flags.ts";
import { agentNamed } from "../../agents/mod.ts";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { PathMap } from "../../base/path_map.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { Owners, stillFiled } from "../../projects/owners.ts";
import { loadState } from "../../projects/state.ts";
import { type Survey, surveyStores } from "../../projects/stores.ts";
import type { Launch } from "../terminals/launch.ts";
import type { SavedPane } from "./snapshot.ts";

/** What a saved pane stands for now. */
export interface ResolvedPane {
  /** A folder that exists: the nearest one above, if its own is gone. */
  folder: string;
  /** What brings its agent back. */
  launch?: Launch;
  survey?: Survey;
  /** Why it cannot be as it was. */
  problem?: string;
}

const isFolder = (path: string): boolean => attempt(() => stat(path)?.isDirectory) ?? false;

/** Finds saved panes' folders and sessions as things are today. */
export class PaneResolver {
  private constructor(
    private readonly context: Context,
    private readonly owners: Owners,
    private readonly surveys: Survey[],
    private readonly plannedMoves?: PathMap,
  ) {}

  /** In a dry run, `plannedMoves` are the moves that the real run would relink first. */
  static async of(context: Context, plannedMoves?: readonly { from: string; to: string }[]): Promise<PaneResolver> {
    const state = loadState(context);
    const { spelling } = context.platform;
    const moves = plannedMoves && new PathMap(plannedMoves, spelling);
    return new PaneResolver(context, new Owners(state, spelling), await surveyStores(context, state), moves);
  }

  async pane(pane: SavedPane): Promise<ResolvedPane> {
    const agent = agentNamed(pane.agent ?? "");
    const { session: id } = pane;
    const [found] = this.surveys.filter((survey) => survey.agent === agent).flatMap((survey) =>
      survey.history.sessions.filter((session) => session.id === id).map((session) => ({ survey, session }))
    );
    const folder = found?.session.folder
      ? this.afterMoves(this.owners.folderToday(found.survey.nameOf(found.session)))
      : this.pathToday(pane.folder, pane);
    if (!isFolder(folder)) {
      const problem = `${folder} is gone. If it was moved, aht orphans can find it.`;
      return { folder: ancestry(folder).find(isFolder) ?? this.context.home, problem };
    }
    if (!agent) return { folder };
    const what = `The ${agent.label} session ${id}`;
    if (id && !found) return { folder, problem: `${what} is gone. aht restore --session ${id} may bring it back.` };
    if (found?.session.folder && found.session.folder !== folder && !this.plannedMoves) {
      return { folder, problem: `${what} is ${stillFiled(found.session.folder, folder)}` };
    }
    const launcher = await agent.launcher?.();
    const command = launcher?.command(id ? { do: "resume", session: id } : { do: "start" });
    if (!launcher || !command) return { folder, problem: `${agent.label} has no command that resumes a session.` };
    const variable = launcher.homeVariable;
    const root = found?.survey.store.root;
    const env = variable && root && root !== agent.roots(this.context)[0] ? { [variable]: dirname(root) } : undefined;
    const flags = keptFlags(launcher, pane.args ?? []).map((word) =>
      isAbsolute(word) ? this.pathToday(word, pane) : word
    );
    return { folder, survey: found?.survey, launch: { folder, command: [...command, ...flags], env } };
  }

  /** A path follows the pane's project if it is in it. */
  private pathToday(path: string, { project }: SavedPane): string {
    const { spelling } = this.context.platform;
    const root = project && this.owners.folderOf(project.id);
    return this.afterMoves(
      root && spelling.contains(project.root, path) ? spelling.rebase(path, project.root, root) : path,
    );
  }

  private afterMoves(path: string): string {
    return this.plannedMoves?.apply(path) ?? path;
  }
}
