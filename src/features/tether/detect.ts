import type { Context } from "../../projects/context.ts";
import type { State } from "../../projects/state.ts";
import type { Findings } from "./findings.ts";
import { FolderSearch } from "./folder_search.ts";
import { judge } from "./judge.ts";

/** Where to look for markers. */
export interface Search {
  /** Walked in full. */
  roots?: readonly string[];
  /** Looked at, each on its own. */
  places?: readonly string[];
  /** For a project that is still missing, also walk the folders around its old place, and the home folder. */
  widen?: boolean;
  /** `places` are the result of an earlier search, so the original of a copy is not looked for again. */
  isRepeat?: boolean;
  /**
   * Examine only these projects, those with a question open, and those that the search comes across. The findings then
   * say nothing about the rest. Default: all.
   */
  projects?: readonly string[];
}

/** Compares the registry with the disk. It changes nothing. */
export function detect(context: Context, state: State, search: Search): Findings {
  const { registry, claims } = state;
  const folders = new FolderSearch(context, state);
  if (registry.formerHome) folders.lookInPresentHome();
  for (const id of [...search.projects ?? registry.projects.keys(), ...claims.lastSeen.keys()]) folders.examine(id);
  const undecided = [...claims.lastSeen.values(), ...registry.declined.values(), ...registry.undecidedCopies.keys()];
  for (const path of [...search.places ?? [], ...undecided]) folders.lookAt(path);
  folders.examineNeighbours();

  folders.walk(search.roots ?? []);
  folders.examineNeighbours();
  folders.followNested();
  folders.lookBesideOldPaths();
  const goesFurther = search.widen ? folders.hasLost() : !search.isRepeat && folders.hasNewStandIn();
  if (goesFurther) folders.walkFurther();
  folders.followNested();
  folders.examineNeighbours();
  return judge({ context, registry, presence: folders.presence, found: folders.found });
}
