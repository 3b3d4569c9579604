import { dirname, join } from "node:path";
import { filesBelow, stampOf } from "../../../base/files.ts";
import type { PathPair } from "../../../base/path_map.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Step, Unit } from "../../../plan/steps.ts";
import type { Move, Moves, Store, Task } from "../../contract/agent.ts";
import { addMissing, packFile } from "../../contract/bundle.ts";
import { pathsFrom } from "../../shared/repoint.ts";
import { type FileState, moveStates, removeState } from "../../shared/state_files.ts";
import { oneTask, setAside, taskPerId, taskPerItem } from "../../shared/tasks.ts";
import { chatIn, type GeminiHistory, type GeminiSession, type GeminiState, partsOf } from "./history.ts";
import { companionsOf, isHashed, PROMPTS, Slugs } from "./layout.ts";
import { movePrompts } from "./prompts.ts";
import { changesFor, expiry, type Rewrite } from "./rewrite.ts";

const RENEWED = "Sessions that Gemini CLI would have deleted for their age at its next start now count as used today.";

/** Files move and slugs stay with their paths, because a new folder at the old path may have sessions under the slug. */
export function relink(store: Store, history: GeminiHistory, moves: Moves<GeminiSession, GeminiState>): Task[] {
  const leaving = new Set(moves.sessions.map(({ item }) => item));
  const staying = history.sessions.filter((session) => !leaving.has(session));
  const before = new Slugs(store);
  const unseen = new Set(moves.sessions.map(({ item }) => item.folder).filter((folder) => !before.isUsed(folder)));
  const states = (prompts: boolean, plan: typeof moveStates) =>
    oneTask(moves.folders.filter(({ item }) => (item.kind === PROMPTS) === prompts), (own) => {
      const slugs = new Slugs(store);
      const leftOvers = own.flatMap((move) => move.item.leftOver ? [{ ...move, item: move.item.leftOver }] : []);
      const placeOf = (move: Move<FileState>) =>
        leftOvers.includes(move) || (isHashed(move.item.place) && !slugs.isUsed(move.to))
          ? slugs.hashedPlace(move.to)
          : slugs.placeFor(move.to);
      const slugged = new Set(own.filter((move) => !isHashed(placeOf(move))).map(({ to }) => to));
      const folders = [...history.folders, ...leftOvers.map(({ item }) => item)];
      return slugs.unit([
        ...[...slugged].flatMap((to) => upgrade(slugs, staying, to)),
        ...plan({ ...history, folders }, [...own, ...leftOvers], placeOf),
      ]);
    });
  return [
    ...taskPerId(moves.sessions, (twins) => moveSessions(store, twins, staying, unseen)),
    ...states(false, moveStates),
    ...states(true, movePrompts),
  ];
}

/** Copies a folder's sessions from its hashed place, as Gemini would no longer do once the slug holds anything. */
export function upgrade(slugs: Slugs, sessions: readonly GeminiSession[], folder: string): Step[] {
  const place = slugs.hashedPlace(folder), hashed = sessions.filter(({ versions }) => versions[0].place === place);
  if (hashed.length === 0 || slugs.isUsed(folder)) return [];
  return hashed.flatMap(({ versions }) => partsOf(versions)).flatMap((part) =>
    packFile("", part.path).flatMap((file) => addMissing(chatIn(slugs.placeFor(folder), part), file))
  );
}

/** `unseen` are the folders whose hashed places Gemini has yet to copy. */
function moveSessions(store: Store, moves: Move<GeminiSession>[], staying: GeminiSession[], unseen: Set<string>): Unit {
  const slugs = new Slugs(store), expires = expiry(store), steps: Step[] = [], renames: PathPair[] = [], notes = [];
  for (const { item: { id, folder, versions, updated }, to, paths: given } of moves) {
    const paths = pathsFrom(folder, { to, paths: given }), latest = expires(updated) ? Date.now() : updated;
    if (latest !== updated) notes.push(RENEWED);
    for (const [i, version] of versions.entries()) {
      // A hashed place stays one: it is what an earlier release reads, and no clean-up reaches it.
      const hashed = isHashed(version.place), place = hashed ? slugs.hashedPlace(to) : slugs.placeFor(to);
      // An expired version takes every other with it. It must not become the latest either.
      const renewed = expires(version.updated) && (i === 0 || !hashed) ? latest - i : undefined;
      steps.push(...rewriting(version.path, { paths, renewed }));
      if (hashed && partsOf(versions).includes(version) && unseen.has(folder) && slugs.isUsed(to)) {
        const changes = changesFor(version, version.path.endsWith(".json"), { paths, renewed });
        const copy = chatIn(slugs.placeFor(to), version);
        steps.push(...packFile("", version.path).flatMap((file) => addMissing(copy, file, changes)));
      }
      renames.push({ from: version.path, to: chatIn(place, version) });
      if (versions.findIndex((other) => other.place === version.place) < i) continue;
      const targets = companionsOf(place, id), subagents = join(version.place, "chats", id);
      renames.push(...companionsOf(version.place, id).map(([, from], n) => ({ from, to: targets[n][1] })));
      steps.push(...filesBelow(subagents).flatMap((name) => rewriting(join(subagents, name), { paths })));
    }
    if (versions.some(({ place }) => !isHashed(place))) steps.push(...upgrade(slugs, staying, to));
  }
  return slugs.unit([...steps, ...moveAll(renames), ...moves.flatMap(({ item }) => pruning(item))], notes);
}

function rewriting(path: string, rewrite: Rewrite): Step[] {
  const stamp = stampOf(Deno.statSync(path)), changes = changesFor({ path }, path.endsWith(".json"), rewrite);
  return changes.edits || changes.append ? [{ do: "replace", path, stamp, content: { file: path, ...changes } }] : [];
}

/** Only hashed places: a Gemini that runs under a slug expects its folders to stay. */
function pruning({ versions }: GeminiSession): Step[] {
  return versions.filter(({ place }) => isHashed(place))
    .flatMap(({ path, place }): Step[] => [{ do: "prune", path: dirname(path) }, { do: "prune", path: place }]);
}

export function remove(history: GeminiHistory, { sessions, folders }: GeminiHistory): Task[] {
  const pathsOf = ({ id, versions }: GeminiSession) =>
    new Set(versions.flatMap(({ path, place }) => [path, ...companionsOf(place, id).map(([, folder]) => folder)]));
  return [
    ...taskPerItem(sessions, (session) => [...setAside(...pathsOf(session)), ...pruning(session)]),
    ...taskPerItem(
      folders,
      (state) => [state, state.leftOver ?? []].flat().flatMap((one) => removeState(history, one, folders)),
    ),
  ];
}
