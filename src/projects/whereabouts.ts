import { join, resolve } from "node:path";
import type { Agent, Machine } from "../agents/contract/agent.ts";
import { attempt, Failure } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import { type Environment, expandPath, type Place, realPath } from "../base/typed_path.ts";

/** The part of a context that costs next to nothing to load. */
export interface Whereabouts extends Place {
  /** `~/.aht` */
  dataFolder: string;
}

export function whereaboutsOf(env: Environment, cwd: string): Whereabouts {
  const typedHome = env.USERPROFILE || env.HOME;
  if (!typedHome) throw new Failure("HOME is not set, so aht cannot tell where your agents keep their history.");
  const home = realPath(resolve(cwd, typedHome));
  return {
    home,
    cwd,
    env,
    dataFolder: env.AHT_HOME ? expandPath(env.AHT_HOME, { home, cwd, env }) : join(home, ".aht"),
  };
}

/** The existing stores that an agent's own variables name in this environment. */
export function namedRoots(agent: Agent, machine: Machine & Place): string[] {
  return agent.roots(machine).slice(1).map((root) => expandPath(root, machine)).filter((root) =>
    attempt(() => stat(root))
  );
}
