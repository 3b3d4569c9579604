import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { list, stat } from "../../../base/files.ts";
import type { Machine } from "../../contract/agent.ts";

export function roots({ home, env }: Machine): string[] {
  const usual = join(home, ".omp"), own = env.PI_CONFIG_DIR ? join(home, env.PI_CONFIG_DIR) : usual;
  const sessionsOf = (folder: string) => join(folder, "agent", "sessions");
  const shared = env.XDG_DATA_HOME && join(env.XDG_DATA_HOME, "omp");
  const inForce = [
    env.PI_CODING_AGENT_SESSION_DIR,
    env.OMP_PROFILE && sessionsOf(join(own, "profiles", env.OMP_PROFILE)),
    env.PI_CODING_AGENT_DIR && join(env.PI_CODING_AGENT_DIR, "sessions"),
    shared && attempt(() => stat(shared)) && join(shared, "sessions"),
    own !== usual && sessionsOf(own),
  ].flatMap((root) => root || []);
  const profiles = (attempt(() => list(join(own, "profiles"))) ?? [])
    .map(({ name }) => sessionsOf(join(own, "profiles", name)));
  // The first root after the usual one counts as the store in use, and a profile that merely exists is not.
  return [sessionsOf(usual), ...inForce, ...profiles.length > 0 ? [sessionsOf(own), ...profiles] : []];
}
