// Changes to the two settings that have commands of their own.
import { attempt, BadInput } from "../../base/errors.ts";
import { expandPath, realPath, typedFolder } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { watchRoots } from "../../projects/roots.ts";
import type { ConfigChange } from "./change.ts";
import { knownAgent } from "./values.ts";

/** Sets and clears where agents' stores are. An agent that is named twice gets two stores. */
export function storeRootsChange(
  context: Context,
  { set, clear }: { set: [agent: string, root: string][]; clear: string[] },
): ConfigChange {
  const roots = { ...context.settings.backend_roots };
  for (const agent of clear) delete roots[Object.hasOwn(roots, agent) ? agent : knownAgent(agent)];
  for (const [agent, pairs] of Map.groupBy(set, ([agent]) => knownAgent(agent))) {
    roots[agent] = pairs.length === 1 ? pairs[0][1] : pairs.map(([, root]) => root);
  }
  return { set: [["backend_roots", Object.keys(roots).length > 0 ? roots : null]] };
}

/** Adds and removes watch roots, by their paths as typed. */
export function watchRootsChange(context: Context, { add, remove }: { add: string[]; remove: string[] }): ConfigChange {
  const { roots } = watchRoots({ ...context, env: { ...context.env, AHT_ROOTS: undefined } });
  const removed = remove.map((typed) => {
    const path = expandPath(typed, context);
    const real = attempt(() => realPath(path)) ?? path;
    if (!roots.includes(real)) throw new BadInput(`${path} is not one of the roots. aht roots lists them.`);
    return real;
  });
  const staying = roots.filter((root) => !removed.includes(root));
  const added = add.map((typed) => typedFolder(typed, context));
  return { set: [["watch_roots", [...new Set([...staying, ...added])]]] };
}
