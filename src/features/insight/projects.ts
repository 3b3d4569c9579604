import { stat } from "../../base/files.ts";
import { mainCheckoutOf, worktreesOf } from "../../projects/git.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { LedgerSession } from "../ledger/sessions.ts";

/** The folder of the tracked project that owns a session, or else the session's own. Empty when it is not known. */
export function projectOf({ catalog }: Ledger, { projectId, folder }: LedgerSession): string {
  return projectId && catalog.owners.folderOf(projectId) || folder;
}

/** Gives a function that has the main checkout for a worktree, and for any other folder that folder. */
export function repositoryFinder({ catalog }: Ledger): (folder: string) => string {
  let mainOf: Map<string, string> | undefined;
  return (folder) => {
    const main = folder && mainCheckoutOf(folder);
    if (main ? stat(main) : !folder || stat(folder)) return main || folder;
    // A worktree's link leads nowhere once its repository has moved. The repository still has the worktree on record.
    mainOf ??= new Map(
      [...catalog.state.registry.projects.keys()].flatMap((id) => catalog.owners.folderOf(id) ?? [])
        .flatMap((project) => worktreesOf(project).map((worktree) => [worktree, project] as const)),
    );
    return mainOf.get(folder) ?? folder;
  };
}

export function byRow(sessions: readonly LedgerSession[]): Map<number, LedgerSession> {
  return new Map(sessions.map((session) => [session.row, session]));
}
