import { posix } from "node:path";
import { AGENTS } from "../../../agents/mod.ts";
import { BadInput } from "../../../base/errors.ts";
import { stat } from "../../../base/files.ts";
import { PathMap } from "../../../base/path_map.ts";
import type { Context } from "../../../projects/context.ts";
import { teamPath } from "../../team/settings.ts";
import { Logins, placesOf } from "../../trees/logins.ts";
import type { RemoteMachine } from "../remote/machine.ts";
import { remoteStoreOf } from "../remote/store.ts";

/** A real path that is to travel with a project's folder. Throws BadInput if it cannot. */
export function checkedExtra(context: Context, folder: string, path: string): string {
  if (!stat(path)) throw new BadInput(`There is no ${path} to include.`);
  if (context.platform.spelling.contains(path, folder)) {
    throw new BadInput(`${path} holds the project itself, so it cannot be included.`);
  }
  if (canHoldLogin(loginsOf(context), path)) {
    throw new BadInput(`${path} can hold an agent's login, and logins never travel. Include only what you need of it.`);
  }
  return path;
}

export function canHoldLogin(logins: Logins, path: string): boolean {
  return logins.touch(path) || AGENTS.some(({ name }) => posix.basename(path) === `.${name}.json`);
}

/** What never travels. The other machine's logins count under the paths that they would get here. */
export function loginsOf(context: Context, remote?: { machine: RemoteMachine; homeward: PathMap }): Logins {
  const { dataFolder, platform: { spelling } } = context;
  const places = { stores: [dataFolder, teamPath(context)], homes: [dataFolder] };
  if (remote) {
    const { machine, homeward } = remote;
    const links = new PathMap(machine.links, spelling);
    const { stores, homes } = placesOf(context, (agent) => [remoteStoreOf(context, machine, agent).root]);
    const beside = AGENTS.map(({ name }) => posix.join(machine.home, `.${name}.json`));
    const here = (paths: string[]) =>
      paths.map((path) => links.apply(path))
        .filter((path) => machine.paths.some((folder) => spelling.contains(folder, path)))
        .map((path) => homeward.apply(path));
    places.stores.push(...here([...stores, ...beside]));
    places.homes.push(...here(homes));
  }
  return new Logins(context, true, places);
}
