import type { Session } from "../../agents/contract/agent.ts";
import { type LiveDetail, predates } from "../../agents/shared/running.ts";
import { messageOf } from "../../base/errors.ts";
import type { Context } from "../../projects/context.ts";
import { Owners } from "../../projects/owners.ts";
import { loadState, type State } from "../../projects/state.ts";
import { type Survey, surveyStores } from "../../projects/stores.ts";
import { readSigns, type Sign } from "./signs.ts";

/** A session that is open on this machine. Its texts are not masked. */
export interface Open extends Omit<LiveDetail, "release" | "likely"> {
  survey: Survey;
  /** Its entry in the store, which it has from its first prompt on. */
  stored?: Session;
  /** Where its folder is today. */
  project?: string;
  /** `pid` serves other sessions too, and the process that shows this one cannot be told. */
  shared: boolean;
}

/** The stores as they were at one moment. Which of their sessions are open can be asked again and again. */
export interface Stores {
  state: State;
  surveys: Survey[];
}

/** What an agent writes or starts this soon after a hook belongs to the same event, and is not what came of it. */
const SAME_MOMENT_MS = 500;

export async function readStores(context: Context): Promise<Stores> {
  const state = loadState(context);
  return { state, surveys: await surveyStores(context, state) };
}

/** The sessions that are open now, without subagents, and what could not be read. */
export async function openSessions(
  context: Context,
  { state, surveys }: Stores,
): Promise<{ sessions: Open[]; notes: string[] }> {
  const notes = surveys.filter(({ error }) => error).map(({ problems }) => problems[0]), found: Open[] = [];
  let signs: Sign[] | undefined, owners: Owners | undefined;
  for (const survey of surveys) {
    const entries: LiveDetail[] = await survey.liveNow().catch((error) => {
      notes.push(`${survey.agent.label}: its open sessions could not be read: ${messageOf(error)}`);
      return [];
    });
    for (const { release, likely, ...live } of entries) {
      // Only a server still holds it.
      if (release || (live.clients?.length === 0 && live.state !== "working" && live.state !== "waiting")) continue;
      const sign = (signs ??= readSigns(context)).find((sign) => isAbout(context, sign, survey, live));
      const session = live.session ?? sign?.session ?? likely;
      const stored = survey.history.sessions.find(({ id }) => id === session);
      if (stored?.parent) continue;
      const pid = live.clients?.length === 1 ? live.clients[0] : live.pid;
      const folder = live.folder || (pid && context.platform.processes.get(pid)?.cwd) || undefined;
      owners ??= new Owners(state, context.platform.spelling);
      const name = { agent: survey.agent.name, store: survey.store.root, session };
      const project = folder && owners.folderToday({ ...name, folder });
      const shared = live.clients !== undefined && live.clients.length !== 1;
      const open: Open = { ...live, survey, session, stored, pid, project, shared };
      found.push(sign ? { ...open, ...await stateBy(context, sign, open, live.pid) } : open);
    }
  }
  return { sessions: oncePerProcess(found), notes };
}

function isAbout(context: Context, sign: Sign, { agent }: Survey, { session, pid }: LiveDetail): boolean {
  if (sign.agent !== agent.name || (session ?? sign.session) !== sign.session) return false;
  if (pid === undefined) return session !== undefined;
  return sign.pids.includes(pid) && !predates(sign.at, context.platform.processes.get(pid));
}

/** No hook tells of a turn that was cancelled or a request that was answered, so the agent's files can overrule one. */
async function stateBy(context: Context, sign: Sign, open: Open, runner?: number): Promise<Partial<Open>> {
  const told = { state: sign.state, waitingFor: sign.waitingFor, since: sign.at };
  const isKnown = open.state !== "unknown",
    eventsSince = async () => (await import("./tail.ts")).lastEvents(open, sign.at);
  if ((open.since ?? 0) > sign.at) return {};
  if ((open.asOf ?? 0) > sign.at + (isKnown ? 0 : SAME_MOMENT_MS)) {
    if (isKnown || sign.state === "idle") return {};
    // A call that waited for approval would have given a newer sign.
    const last = (await eventsSince()).findLast(({ kind }) => !["usage", "backup", "unknown"].includes(kind));
    return last?.kind === "call" ? { state: "working" } : {};
  }
  if (sign.state !== "waiting") return !isKnown || open.state === sign.state ? told : {};
  const wentOn = (await eventsSince()).some(({ kind }) => kind === "output" || kind === "prompt");
  if (!wentOn && !hasStartedCommand(context, runner, sign, open)) return told;
  return isKnown ? {} : { state: "working" };
}

function hasStartedCommand(
  { platform }: Context,
  runner: number | undefined,
  { at }: Sign,
  { project }: Open,
): boolean {
  return project !== undefined &&
    platform.processes.all().some(({ parent, startedAt = 0, cwd = "" }) =>
      parent === runner && startedAt > at + SAME_MOMENT_MS && platform.spelling.contains(project, cwd)
    );
}

/** A process that names no session is listed by each of its agent's stores, and an app for each of its folders. */
function oncePerProcess(sessions: Open[]): Open[] {
  const byProcess = Map.groupBy(sessions, ({ survey, pid }) => `${survey.agent.name} ${pid}`);
  return [...byProcess.values()].flatMap((group) => {
    const named = group.filter(({ session }) => session);
    if (named.length > 0) return named;
    return group.every(({ project }) => project === group[0].project) ? group[0] : { ...group[0], project: undefined };
  });
}
