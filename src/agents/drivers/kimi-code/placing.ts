// What a session needs at a new place, whether it moves there or arrives from a bundle.
import { join } from "node:path";
import { stat } from "../../../base/files.ts";
import { asText, isObject, jsonLines, parseObject } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import type { PathMap } from "../../../base/path_map.ts";
import type { Source } from "../../../base/source.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Destination, Store } from "../../contract/agent.ts";
import { checkoutAround } from "../../shared/checkouts.ts";
import { pathsFrom } from "../../shared/repoint.ts";
import { pathOfId } from "../../shared/session_folders.ts";
import type { KimiCodeSession } from "./history.ts";
import { bucketName, inHome, isLocal, isManaged, STATE } from "./layout.ts";

export interface Place {
  id: string;
  /** The session's folder before and after. */
  from: string;
  to: string;
  paths: PathMap;
  root: string;
  key: string;
  path: string;
}

/** `staying` are the sessions that the store keeps where they are. */
export function placeOf(
  store: Store,
  session: Pick<KimiCodeSession, "id" | "folder" | "root">,
  destination: Destination,
  staying: readonly KimiCodeSession[],
  project?: Pick<KimiCodeSession, "key" | "root">,
): Place {
  const { id, folder: from } = session, { to } = destination;
  const paths = pathsFrom(from, destination);
  // A bucket of the folder's own would hide the sessions that it has in its repository's.
  const root = project?.root ?? staying.find(({ folder, key }) => folder === to && !isManaged(key))?.root ??
    rootOf(store, to, paths.apply(session.root));
  const key = project?.key ?? bucketName(root);
  return { id, from, to, paths, root, key, path: pathOfId(join(store.root, key), id) };
}

/**
 * The former root, if Kimi Code will look there from `folder` or that cannot be checked, as for another machine.
 * Otherwise the folder itself: Kimi Code always finds the sessions of a folder that has its own catalog entry.
 */
function rootOf({ platform: { spelling } }: Store, folder: string, former: string): string {
  if (!stat(folder)) return spelling.contains(former, folder) ? former : folder;
  const checkout = checkoutAround(folder);
  if (!checkout) return folder;
  const isWorktree = stat(join(checkout, ".git"))!.isFile && stat(join(former, ".git", "worktrees"));
  return spelling.same(checkout, former) || isWorktree ? former : folder;
}

export function stateAt(
  store: Store,
  text: string | undefined,
  { id, from, to, paths, root, key, path }: Place,
): string {
  const state = parseObject(text);
  if (!state) throw new Error(`its ${STATE} is damaged`);
  if ("id" in state) state.id = id;
  if (isLocal(state)) {
    for (const name of ["cwd", "workDir"].filter((name) => name in state)) {
      state[name] = state.environmentCwd && state[name] !== from && root !== to ? paths.apply(asText(state[name])) : to;
    }
    if (state.environmentCwd || root !== to) state.environmentCwd = to;
  }
  // A store that is only being staged will lie in the other machine's home.
  const staged = !store.platform.spelling.contains(store.home, store.root) && !stat(inHome(store, "config.toml"));
  const seenAt = staged ? join(store.home, ".kimi-code", "sessions", key, id) : path;
  for (const [name, agent] of Object.entries(state.agents ?? {})) {
    if (isObject(agent) && agent.homedir) agent.homedir = join(seenAt, "agents", name);
  }
  return JSON.stringify(state);
}

/**
 * The line that makes an agent of the session run its commands at the new place, since its last binding outranks
 * `state.json`. `originCwd` has Kimi Code tell the model of the move: the system prompt is frozen.
 */
export function bindingLine(wire: Source, agentId: string, { from, to, paths, root }: Place): string | undefined {
  const type = "environment.set_binding";
  const bindings = lines(wire, { containing: type }).map((line) => line.record())
    .filter((record) => record?.type === type).toArray();
  const last = bindings.at(-1), isMain = agentId === "main";
  if (!last || !isLocal(last)) return;
  const cwd = last.cwd ? paths.apply(asText(last.cwd)) : isMain && root !== to ? to : undefined;
  if (cwd === last.cwd && !(isMain && from !== to)) return;
  const originCwd = bindings.findLast((binding) => "originCwd" in binding)?.originCwd ?? from;
  return jsonLines([{ type, environmentId: "local", cwd, originCwd, agentId, time: Date.now() }]);
}

/** Has Kimi Code's caches read a session again. */
export function markChanged(store: Store, id: string): Step {
  return { do: "append", path: join(store.root, ".index-dirty", `${id}.${Date.now()}`), text: "" };
}

export function announce(store: Store, { id, to, root, path }: Place): Step[] {
  const index = inHome(store, "session_index.jsonl");
  const text = jsonLines([{
    sessionId: id,
    sessionDir: path,
    workDir: to,
    projectRoot: root === to ? undefined : root,
  }]);
  return [...stat(index) ? [{ do: "append", path: index, text } as const] : [], markChanged(store, id)];
}
