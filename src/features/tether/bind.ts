import { dirname } from "node:path";
import type { Mover, Session } from "../../agents/contract/agent.ts";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { FolderIndex } from "../../base/path_map.ts";
import { count } from "../../base/text.ts";
import { type Binding, type Claim, type ItemName, keyOf } from "../../projects/claims.ts";
import { LeftBehind } from "../../projects/left_behind.ts";
import { OpenSessions } from "../../projects/open_sessions.ts";
import { isHistory, Owners } from "../../projects/owners.ts";
import { startingSessions } from "../../projects/starting.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { wasContinued } from "./continued.ts";
import type { FoundMove } from "./detect.ts";
import { inPresentHome } from "./former_home.ts";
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
  const { places } = new Owners(transaction, spelling);
  const arrivals = new FolderIndex(spelling, moves.map((move) => [move.to, move]));
  const tenants = Map.groupBy(registry.projects, ([, { real_path }]) => spelling.key(real_path));
  const homes = new Map(
    registry.projects.values().flatMap(({ identity, real_path }) =>
      identity ? [[identity as string | undefined, real_path]] : []
    ),
  );
  const takeoverOf = ({ uuid, to, sameDirectory }: FoundMove, root: string) => {
    const since = Date.parse(registry.projects.get(uuid)!.updated_at ?? "") || 0;
    // Also a project that has arrived only since the look that found these moves.
    const movedIn = (occupant?: string) =>
      arrivals.at(root) !== undefined || (homes.has(occupant) && !spelling.same(homes.get(occupant)!, root));
    return takeoverTime({ from: root, to, sameDirectory }, { movedIn, since, spelling });
  };
  // No other folder has taken a path that is still the project's, or that is in a former home.
  const contested = moves.filter(({ from, turnedUp }) =>
    !ahead && !turnedUp && !inPresentHome(transaction.context, registry, from)
  );
  // In a dry run of `aht mv` the folder has not left.
  for (const move of contested.filter(({ uuid, to }) => claims.lastSeen.has(uuid) && attempt(() => stat(to)))) {
    await releaseContinued(transaction, surveys, move, takeoverOf(move, move.from));
  }
  const rules = moves.flatMap((move): Rule[] => {
    const { uuid: project, from, to, sameDirectory } = move;
    const lastSeen = claims.lastSeen.get(project);
    const { aliases = [], identity } = registry.projects.get(project)!;
    for (const assignment of claims.assignmentsOf(project)) assignment.sameDirectory &&= sameDirectory;
    // It is at its registered path again, so what was begun there since is its own too.
    if (ahead && lastSeen) {
      return [from, ...places.at(lastSeen)?.project === project ? [lastSeen] : []].map((root) => ({
        project,
        root,
        sameDirectory,
      }));
    }
    // What was begun where it was last seen is its own, unless that place is still another project's.
    if (lastSeen === to || (lastSeen && places.at(lastSeen)?.project !== project)) return [];
    const root = lastSeen ?? from;
    const before = contested.includes(move) ? takeoverOf(move, root) : undefined;
    const born = Number(identity?.split(":")[2]) || stat(to)?.birthtime?.getTime() || 0;
    // A project that had this path earlier keeps the sessions from before this folder was made.
    const earlier = !lastSeen &&
      tenants.get(spelling.key(root))!.some(([id, other]) =>
        id !== project && !claims.lastSeen.has(id) && Number(other.identity?.split(":")[2]) < born
      );
    const rule = { project, root, seenAt: to, before, after: earlier ? born : undefined, sameDirectory };
    return [rule, ...lastSeen ? [] : aliases.map((root) => ({ project, root, sameDirectory }))];
  });
  await bind(transaction, surveys, rules);
  for (const { uuid, to } of moves) claims.lastSeen.set(uuid, to);
}

/** While a move is undecided, another folder at the old path offers its sessions. Those continued there stay there. */
async function releaseContinued(
  { claims }: Transaction,
  surveys: Survey[],
  { uuid, from }: FoundMove,
  takeover: number | undefined,
): Promise<void> {
  if (takeover === undefined) return;
  const claimed = claims.byItem();
  const released = new Set<Claim>();
  for (const survey of surveys) {
    for (const session of survey.history.sessions) {
      const claim = claimed.get(keyOf(survey.nameOf(session)));
      if (claim?.project !== uuid || claim.root !== from || claim.cause !== undefined || claim.wasOpen) continue;
      if (await wasUsedSince(survey, session, takeover)) released.add(claim);
    }
  }
  claims.claims = claims.claims.filter((claim) => !released.has(claim));
}

/** Whether a session was begun or continued from some time on. A subagent goes by the session that started it. */
async function wasUsedSince(survey: Survey, session: Session, since: number): Promise<boolean> {
  const parent = session.parent && survey.history.sessions.find(({ id }) => id === session.parent);
  const main = parent && parent.folder === session.folder ? parent : session;
  return (main.refiled ?? main.began) >= since || await wasContinued(survey, main, since);
}

/** Whether an item is from the time in which a binding's project had the path. */
async function isOfTenancy(
  survey: Survey,
  { session, written }: Candidate,
  { after, before, wasOpen }: Pick<Binding, "after" | "before" | "wasOpen">,
): Promise<boolean> {
  if (!session) return written || before === undefined;
  if (after !== undefined && !await wasUsedSince(survey, session, after)) return false;
  if (before === undefined) return true;
  return wasOpen ? (session.refiled ?? session.began) < before : !await wasUsedSince(survey, session, before);
}

/** Claims what the rules select, in every store. For a store that cannot be read now, the rule is kept for later. */
export async function bind(transaction: Transaction, surveys: Survey[], rules: readonly Rule[]): Promise<void> {
  const { registry, claims, context } = transaction;
  const { spelling } = context.platform;
  const nested = new FolderIndex<string[]>(spelling, rules.map(({ root }) => [root, []]));
  const folders = registry.projects.entries().map(([id, { real_path }]) => claims.lastSeen.get(id) ?? real_path);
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
    const open = new OpenSessions(await survey.live(), spelling);
    const starting = startingSessions(transaction.context);
    for (const { except, after, seenAt, ...assignment } of bindings) {
      const taker = assignment.source ?? assignment.project;
      const isAnothers = (name: ItemName) => (leftBehind.ownerOf(name)?.project ?? taker) !== taker;
      const inside = candidates.at(assignment.root)!.filter(({ name }) =>
        !claimed.has(keyOf(name)) && !isAnothers(name) &&
        !except.some((folder) => spelling.contains(folder, name.folder))
      );
      const wasOpen = ({ session }: ItemName) =>
        open.has(session, assignment.root, seenAt ?? assignment.root) && !starting.includes(session!);
      const own: Candidate[] = [];
      let older = 0;
      for (const candidate of inside) {
        const tenancy = { after, before: assignment.before, wasOpen: wasOpen(candidate.name) };
        if (await isOfTenancy(survey, candidate, tenancy)) own.push(candidate);
        else if (candidate.session && candidate.session.began < (after ?? -Infinity)) older++;
      }
      if (assignment.source) {
        const waiting = claims.claims.filter((claim) => claim.project === assignment.source && survey.holds(claim));
        const names = [...own.filter(({ copied }) => copied).map(({ name }) => name), ...waiting];
        const mover = await survey.agent.mover?.();
        claims.claims.push(...names.map((name) => copyClaim(mover, name, assignment)));
        continue;
      }
      for (const { name } of own) {
        const claim = { ...assignment, ...name, wasOpen: wasOpen(name) || undefined };
        claims.claims.push(claim);
        claimed.set(keyOf(name), claim);
      }
      if (older > 0) {
        transaction.note(
          `${
            count(older, `${survey.agent.label} session`)
          } of an earlier folder at ${assignment.root} stayed under that path. ` +
            "See aht orphans.",
        );
      }
    }
  }
}

interface Candidate {
  name: ItemName;
  /** Only a session that has been written has one. */
  session?: Session;
  written: boolean;
  /** A copy of the project gets a copy of it. */
  copied: boolean;
}

async function candidatesIn(survey: Survey): Promise<Candidate[]> {
  const ids = new Set(survey.history.sessions.map(({ id }) => id));
  const { agent, store } = survey;
  // A session that is open but has written nothing yet will file itself under the path that it started in.
  const unwritten = (await survey.live()).flatMap(({ session, folder }) =>
    session && folder && !ids.has(session) ? [{ agent: agent.name, store: store.root, session, folder }] : []
  );
  return [
    ...survey.items.map((item) => {
      const session = "id" in item ? item : undefined;
      return { name: survey.nameOf(item), session, written: true, copied: isHistory(item) };
    }),
    ...unwritten.map((name) => ({ name, written: false, copied: false })),
  ];
}

function copyClaim(mover: Mover | undefined, name: ItemName & { root?: string }, assignment: Rule): Claim {
  const { agent, store, session, state, folder, root = assignment.root } = name;
  return { ...assignment, agent, store, session, state, folder, root, copyId: session && mover?.freshId(session) };
}
