import { dirname } from "node:path";
import type { Mover } from "../../agents/contract/agent.ts";
import { stat } from "../../base/files.ts";
import { FolderIndex } from "../../base/path_map.ts";
import { count } from "../../base/text.ts";
import { type Binding, type Claim, type ItemName, keyOf } from "../../projects/claims.ts";
import { LeftBehind } from "../../projects/left_behind.ts";
import { isHistory, Owners } from "../../projects/owners.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";
import type { FoundMove } from "./detect.ts";
import { takeoverTime } from "./takeover.ts";

export type Rule = Omit<Binding, "agent" | "store" | "except">;

/**
 * Binds history to projects that have been seen in a new place, whatever is decided about the move. Selecting it by
 * path later would misfile sessions after a swap, a chain of moves or the reuse of a path. `ahead` says that the
 * folders are only about to move.
 */
export async function bindMoves(
  transaction: Transaction,
  surveys: Survey[],
  moves: readonly FoundMove[],
  { ahead = false } = {},
): Promise<void> {
  const { registry, claims, context: { platform: { spelling } } } = transaction;
  const { places } = new Owners(transaction, spelling),
    arrivals = new FolderIndex(spelling, moves.map((move) => [move.to, move]));
  const tenants = Map.groupBy(registry.projects, ([, { real_path }]) => spelling.key(real_path));
  const homes = new Map(
    registry.projects.values().flatMap(({ identity, real_path }) =>
      identity ? [[identity as string | undefined, real_path]] : []
    ),
  );
  const rules = moves.flatMap(({ uuid: project, from, to, sameDirectory }): Rule[] => {
    const sighting = claims.sightings.get(project),
      { aliases = [], identity, updated_at } = registry.projects.get(project)!;
    for (const errand of claims.errandsOf(project)) errand.sameDirectory &&= sameDirectory;
    // It is at its registered path again, so what was begun there since is its own too.
    if (ahead && sighting) {
      return [from, ...places.at(sighting)?.project === project ? [sighting] : []].map((root) => ({
        project,
        root,
        sameDirectory,
      }));
    }
    // What was begun where it was last seen is its own, unless that place is still another project's.
    if (sighting === to || (sighting && places.at(sighting)?.project !== project)) return [];
    const root = sighting ?? from, since = Date.parse(updated_at ?? "") || 0;
    // Also a project that has arrived only since the look that found these moves.
    const movedIn = (occupant?: string) =>
      arrivals.at(root) !== undefined || (homes.has(occupant) && !spelling.same(homes.get(occupant)!, root));
    const before = ahead ? undefined : takeoverTime({ from: root, to, sameDirectory }, { movedIn, since, spelling });
    const born = Number(identity?.split(":")[2]) || stat(to)?.birthtime?.getTime() || 0;
    // A project that had this path earlier keeps the sessions from before this folder was made.
    const earlier = !sighting &&
      tenants.get(spelling.key(root))!.some(([id, other]) =>
        id !== project && !claims.sightings.has(id) && Number(other.identity?.split(":")[2]) < born
      );
    const rule = { project, root, before, after: earlier ? born : undefined, sameDirectory };
    return [rule, ...sighting ? [] : aliases.map((root) => ({ project, root, sameDirectory }))];
  });
  await bind(transaction, surveys, rules);
  for (const { uuid, to } of moves) claims.sightings.set(uuid, to);
}

/** Claims what the rules select, in every store. For a store that cannot be read now, the rule is kept for later. */
export async function bind(transaction: Transaction, surveys: Survey[], rules: readonly Rule[]): Promise<void> {
  const { registry, claims, context } = transaction, { spelling } = context.platform;
  const nested = new FolderIndex<string[]>(spelling, rules.map(({ root }) => [root, []]));
  const folders = registry.projects.entries().map(([id, { real_path }]) => claims.sightings.get(id) ?? real_path);
  for (const folder of [...folders, ...rules.flatMap(({ target }) => target ?? [])]) {
    for (const list of nested.along(dirname(folder))) list.push(folder);
  }
  for (const { agent, store, error } of surveys) {
    claims.bindings.push(...rules.map((rule) => ({
      ...rule,
      agent: agent.name,
      store: store.root,
      except: nested.at(rule.root)!,
      before: error ? rule.before ?? context.now() : rule.before,
    })));
  }
  await expandBindings(transaction, surveys);
}

/** Turns the rules for every store that can be read into claims, oldest rule first. */
export async function expandBindings(transaction: Transaction, surveys: Survey[]): Promise<void> {
  const { claims, context: { platform: { spelling } } } = transaction;
  for (const survey of surveys.filter(({ error }) => !error)) {
    const bindings = claims.bindings.filter((binding) => survey.holds(binding));
    if (bindings.length === 0) continue;
    claims.bindings = claims.bindings.filter((binding) => !survey.holds(binding));

    const candidates = new FolderIndex<Candidate[]>(spelling, bindings.map(({ root }) => [root, []]));
    for (const candidate of await candidatesIn(survey)) {
      for (const list of candidates.along(candidate.name.folder)) list.push(candidate);
    }

    const claimed = claims.byItem();
    const leftBehind = new LeftBehind(transaction.registry, spelling);
    for (const { except, after, ...errand } of bindings) {
      const taker = errand.source ?? errand.project;
      const isAnothers = (name: ItemName) => (leftBehind.ownerOf(name)?.project ?? taker) !== taker;
      const inside = candidates.at(errand.root)!.filter(({ name }) =>
        !claimed.has(keyOf(name)) && !isAnothers(name) &&
        !except.some((folder) => spelling.contains(folder, name.folder))
      );
      const own = inside.filter(({ began, written }) =>
        began === undefined
          ? written || errand.before === undefined
          : began >= (after ?? -Infinity) && began < (errand.before ?? Infinity)
      );
      if (errand.source) {
        const waiting = claims.claims.filter((claim) => claim.project === errand.source && survey.holds(claim));
        const names = [...own.filter(({ copied }) => copied).map(({ name }) => name), ...waiting];
        const mover = await survey.agent.mover?.();
        claims.claims.push(...names.map((name) => copyClaim(mover, name, errand)));
        continue;
      }
      for (const { name } of own) {
        const claim = { ...errand, ...name };
        claims.claims.push(claim);
        claimed.set(keyOf(name), claim);
      }
      const older = inside.filter(({ began = Infinity }) => began < (after ?? -Infinity)).length;
      if (older > 0) {
        transaction.note(
          `${
            count(older, `${survey.agent.label} session`)
          } of an earlier folder at ${errand.root} stayed under that path. ` +
            "See aht orphans.",
        );
      }
    }
  }
}

interface Candidate {
  name: ItemName;
  /** Only a session that has been written has one. */
  began?: number;
  written: boolean;
  /** A copy of the project gets a copy of it. */
  copied: boolean;
}

async function candidatesIn(survey: Survey): Promise<Candidate[]> {
  const ids = new Set(survey.history.sessions.map(({ id }) => id)), { agent, store } = survey;
  // A session that is open but has written nothing yet will file itself under the path that it started in.
  const unwritten = (await survey.live()).flatMap(({ session, folder }) =>
    session && folder && !ids.has(session) ? [{ agent: agent.name, store: store.root, session, folder }] : []
  );
  return [
    ...survey.items.map((item) => {
      const began = "id" in item ? item.refiled ?? item.began : undefined;
      return { name: survey.nameOf(item), began, written: true, copied: isHistory(item) };
    }),
    ...unwritten.map((name) => ({ name, written: false, copied: false })),
  ];
}

function copyClaim(mover: Mover | undefined, name: ItemName & { root?: string }, errand: Rule): Claim {
  const { agent, store, session, state, folder, root = errand.root } = name;
  return { ...errand, agent, store, session, state, folder, root, copyId: session && mover?.freshId(session) };
}
