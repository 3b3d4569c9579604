// Sessions of agents that aht can only read stay under a project's old path when it moves. They remain that project's.
import type { Spelling } from "../base/spelling.ts";
import type { Claim, ItemName } from "./claims.ts";
import type { Registry } from "./registry.ts";

type Owner = Pick<Claim, "project" | "root">;

/** Tells which project a session was left behind by. */
export class LeftBehind {
  private readonly owners = new Map<string, Owner>();

  constructor({ projects }: Registry, private readonly spelling: Spelling) {
    for (const [project, { left_behind = [] }] of projects) {
      for (const { agent, root, sessions } of left_behind) {
        for (const session of sessions) this.owners.set(`${agent} ${session}`, { project, root });
      }
    }
  }

  /** Undefined also for a session that its agent has filed under another folder since. */
  ownerOf({ agent, session, folder }: ItemName): Owner | undefined {
    if (this.owners.size === 0) return undefined;
    const owner = this.owners.get(`${agent} ${session}`);
    return owner && this.spelling.contains(owner.root, folder) ? owner : undefined;
  }
}

/** Records that claimed sessions stay where they are, and are the claiming project's. */
export function leaveBehind(registry: Registry, claims: readonly Claim[]): void {
  forgetLeftBehind(registry, claims);
  const ofSessions = claims.filter(({ session }) => session !== undefined);
  const groups = Map.groupBy(ofSessions, ({ project, agent, root }) => JSON.stringify([project, agent, root]));
  for (const group of groups.values()) {
    const { project: id, agent, root } = group[0];
    const project = registry.projects.get(id);
    if (!project) continue;
    project.left_behind ??= [];
    project.left_behind.push({ agent, root, sessions: group.map(({ session }) => session!) });
  }
}

/** Makes these sessions belong to whichever project is at their recorded path again. */
export function forgetLeftBehind(registry: Registry, names: readonly ItemName[]): void {
  const forgotten = new Set(names.map(({ agent, session }) => `${agent} ${session}`));
  for (const project of registry.projects.values()) {
    const entries = project.left_behind ?? [];
    for (const entry of entries) {
      entry.sessions = entry.sessions.filter((session) => !forgotten.has(`${entry.agent} ${session}`));
    }
    const remaining = entries.filter(({ sessions }) => sessions.length > 0);
    if (remaining.length > 0) project.left_behind = remaining;
    else delete project.left_behind;
  }
}
