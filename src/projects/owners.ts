import type { FolderState, Session } from "../agents/contract/agent.ts";
import { attempt } from "../base/errors.ts";
import { FolderIndex } from "../base/path_map.ts";
import type { Spelling } from "../base/spelling.ts";
import { shellWord } from "../base/text.ts";
import { realPath } from "../base/typed_path.ts";
import { type Claim, type ItemName, keyOf } from "./claims.ts";
import { LeftBehind } from "./left_behind.ts";
import type { State } from "./state.ts";
import type { Survey } from "./stores.ts";

export interface Owner {
  project: string;
  /** The project's folder as the item records it. */
  root: string;
}

/** An item, and the store that it is in. */
export interface Holding {
  survey: Survey;
  item: Session | FolderState;
}

/** Tells whose a session is: the project that has claimed it or left it behind, else the innermost one around its recorded folder. */
export class Owners {
  readonly places: FolderIndex<Owner>;
  readonly leftBehind: LeftBehind;
  private readonly claimed: Map<string, Claim>;

  constructor(private readonly state: State, private readonly spelling: Spelling) {
    const { registry, claims } = state;
    this.claimed = claims.byItem();
    this.leftBehind = new LeftBehind(registry, spelling);
    this.places = new FolderIndex(spelling);
    const add = (project: string, root: string) => this.places.set(root, { project, root });
    for (const [project, path] of claims.lastSeen) add(project, path);
    // Of two projects at one path, the one that was placed there last has the folder.
    const byAge = [...registry.projects].sort(([, a], [, b]) => (a.updated_at ?? "") < (b.updated_at ?? "") ? -1 : 1);
    for (const [project, { real_path, aliases = [] }] of byAge) {
      if (!claims.lastSeen.has(project)) { for (const path of [...aliases, real_path]) add(project, path); }
    }
  }

  of(name: ItemName): Owner | undefined {
    const claim = this.claimed.size > 0 ? this.claimed.get(keyOf(name)) : undefined;
    return claim ?? this.leftBehind.ownerOf(name) ?? this.places.around(name.folder);
  }

  /** Where a project's folder is, as far as aht has seen. */
  folderOf(project: string): string | undefined {
    return this.state.claims.lastSeen.get(project) ?? this.state.registry.projects.get(project)?.real_path;
  }

  /** Where the folder that an item records is today, also while its relink waits. */
  folderToday(name: ItemName): string {
    const owner = this.of(name);
    const folder = owner && this.folderOf(owner.project);
    return folder && folder !== owner.root ? this.spelling.rebase(name.folder, owner.root, folder) : name.folder;
  }

  /** All history by project. What no project owns is under `undefined`. */
  holdings(surveys: readonly Survey[]): Map<string | undefined, Holding[]> {
    const all = surveys.flatMap((survey) => survey.items.map((item) => ({ survey, item })));
    return Map.groupBy(all, ({ survey, item }) => this.of(survey.nameOf(item))?.project);
  }
}

/** Says that a session is not filed under the folder that it has today, and what mends that. */
export function stillFiled(recorded: string, today: string): string {
  return attempt(() => realPath(recorded)) === today
    ? `filed under a link to its folder. Run aht bind --from ${shellWord(recorded)} --to ${shellWord(today)} --apply.`
    : `still filed under ${recorded}. Close it if it is open, and run aht reconcile --apply.`;
}

/** Whether an item is worth keeping a project for. */
export function isHistory(item: Session | FolderState): boolean {
  return "id" in item || !item.minor;
}

/** For each agent with history among the holdings, the name that it files the folder under, or `@sessions`. */
export function storeNames(holdings: readonly Holding[], folder: string): Record<string, string> {
  const surveys = new Set(holdings.filter(({ item }) => isHistory(item)).map(({ survey }) => survey));
  return Object.fromEntries(
    surveys.values().map((survey) => [survey.agent.name, survey.keys(folder)[0] ?? "@sessions"]),
  );
}
