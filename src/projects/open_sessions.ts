import type { LiveSession } from "../agents/contract/agent.ts";
import type { Spelling } from "../base/spelling.ts";

/** Tells which of a store's sessions must not be touched. */
export class OpenSessions {
  private readonly ids: Set<string | undefined>;
  private readonly folders: string[];

  constructor(live: readonly LiveSession[], private readonly spelling: Spelling) {
    this.ids = new Set(live.flatMap(({ session }) => session ?? []));
    this.folders = live.flatMap(({ session, folder }) => session === undefined && folder ? [folder] : []);
  }

  /**
   * Whether a session is open, or may be, because the agent runs in its project and cannot be paired with a session.
   * A running process has the folder's new path and an agent's own record the old one, so give both.
   */
  has(session: string | undefined, ...projectFolders: string[]): boolean {
    return this.ids.has(session) ||
      this.folders.some((folder) => projectFolders.some((project) => this.spelling.contains(project, folder)));
  }
}
