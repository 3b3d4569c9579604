import type { PackedSession } from "../../agents/contract/bundle.ts";
import { agentNamed, AGENTS } from "../../agents/mod.ts";
import { BadInput } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { mask } from "../../base/mask.ts";
import { localStamp, localTime } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { brief, placeSummary } from "./session/arrival.ts";
import { type Away, type TrackedProject, trackedProjects, updateEntry } from "./entries.ts";
import { checkedExtra } from "./files/extras.ts";
import { multiplexerOf } from "./remote/machine.ts";
import { fingerprintOf, keysIn, type Outbound, planOutbound, sendOutbound, type Volume, volumeOf } from "./outbound.ts";
import { remoteNamed } from "./remote/remotes.ts";
import { processBlockers, runningHere, runningThere, sessionBlocker } from "./session/running.ts";
import type { PackedItem } from "./history/send.ts";
import { type Choice, startSession, windowOf } from "./session/start.ts";
import {
  type CopyOptions,
  openRemoteCopy,
  projectAt,
  projectHistoryOf,
  type RemoteCopy,
  together,
} from "./remote_copy.ts";

export interface HandoverOptions extends CopyOptions {
  to?: string;
  /** An id, or the start of one. */
  session?: string;
  agent?: string;
  /** Absolute paths that travel too, from now on. */
  include?: readonly string[];
  task?: string;
  start?: boolean;
  allowProcesses?: boolean;
  /** The user asked for it, so it goes into the list of operations. */
  isOperation?: boolean;
}

export interface HandedOver extends Partial<Volume> {
  applied: boolean;
  blockers: string[];
  warnings: string[];
  project: string;
  remote: string;
  host: string;
  /** The folder there. */
  path?: string;
  extras: string[];
  agent?: string;
  session?: string;
  /** Whether a session is, or would be, started. */
  started: boolean;
  window?: string;
  summary?: string;
  /** The warning that says what the user has to do before the session goes on. */
  left_to_you?: string;
  /** Only in a dry run: it stands for all that would be sent. */
  fingerprint?: string;
  /** Only in a dry run: finding them means reading everything. */
  keys?: ReturnType<typeof keysIn>;
}

/** Sends a project and its history to another machine, and resumes its session there. */
export async function handOver(context: Context, folder: string, options: HandoverOptions): Promise<HandedOver> {
  const { apply, task, start = true } = options;
  if (task !== undefined && (!start || task.trim() === "")) {
    throw new BadInput(start ? "The task is empty." : "A task needs a session: leave out --task or --no-start.");
  }
  const known = await projectAt(context, folder, false);
  const { away, mirror } = known.entry;
  const remote = remoteNamed(context, options.to ?? away?.remote ?? (mirror?.enabled ? mirror.remote : undefined));
  const included = (options.include ?? []).map((path) => checkedExtra(context, folder, path));
  const extras = [...new Set([...known.entry.extras ?? [], ...included])];
  const result: HandedOver = {
    applied: false,
    blockers: [],
    warnings: extras.filter((path) => !stat(path)).map((path) => `${path} was included once, and is gone.`),
    project: folder,
    remote: remote.name,
    host: remote.ssh,
    extras,
    started: false,
  };
  const { blockers, warnings } = result;
  const unstarted = away?.starting && away.remote === remote.name;
  const finishing = unstarted && away.task === (task && mask(task)) ? away : undefined;
  blockers.push(...awayBlockers(context, known, Boolean(unstarted)));
  if (blockers.length > 0) return result;
  const projectHistory = await projectHistoryOf(context, known);
  const here = await runningHere(context, known, projectHistory);
  blockers.push(...here.sessions.map((session) => sessionBlocker(session, "here", "Quit it first.")));
  if (!options.allowProcesses) blockers.push(...processBlockers(here.others, "here"));
  if (apply && blockers.length > 0) return result;

  const tracked = apply ? await projectAt(context, folder, true) : known;
  await using copy = await openRemoteCopy(
    context,
    { ...tracked, entry: { ...tracked.entry, extras } },
    remote,
    options,
  );
  result.extras = extras.filter((path) => !copy.barred.includes(path));
  // Another handover may have finished while this one waited its turn.
  blockers.push(...awayBlockers(context, known, Boolean(unstarted)));
  const there = await runningThere(context, copy.connection, copy.machine, copy.there);
  const outbound = await planOutbound(copy, projectHistory);
  const choice = choose(copy, outbound, { ...finishing, ...defined(options) });
  // After a cut, the session that runs there is the one that this handover started.
  const underWay = finishing && (there.sessions.length > 0 || outbound.blockers.length > 0);
  if (!underWay) {
    blockers.push(
      ...outbound.blockers,
      ...there.sessions.map((open) => sessionBlocker(open, `on ${remote.name}`, "Quit it first.")),
    );
    if (!options.allowProcesses) blockers.push(...processBlockers(there.others, `on ${remote.name}`));
  }
  if (start) blockers.push(...startBlockers(copy, choice));
  warnings.push(...outbound.warnings);
  const session = choice?.packed?.item.id;
  const agent = choice?.agent.name;
  const window = start ? windowOf(copy) : undefined;
  Object.assign(result, { path: copy.there, agent, session, window, ...volumeOf(outbound) });
  if (!apply) return { ...result, started: start, keys: keysIn(outbound), fingerprint: fingerprintOf(outbound) };
  if (blockers.length > 0) return result;

  const stamp = finishing?.starting ?? localStamp(context.now());
  const briefing = brief(copy, stamp, { packed: choice?.packed, left: result.left_behind!, task });
  await together(underWay || sendOutbound(copy, outbound), placeSummary(copy, briefing));
  const operation = options.isOperation ? operationOf(copy) : undefined;
  const record = (starting?: string) =>
    updateEntry(context, copy.id, (entry) => {
      const since = finishing?.since ?? localTime(context.now());
      const mux = start ? multiplexerOf(copy.machine) : undefined;
      const where = { remote: remote.name, host: remote.ssh, path: copy.there };
      entry.away = { ...where, since, agent, session, window, mux, task: task && mask(task), starting } satisfies Away;
      entry.extras = result.extras.length > 0 ? result.extras : undefined;
      entry.returned = undefined;
    }, starting || !start ? operation : undefined);
  if (start) {
    await record(stamp);
    const { notes, leftToYou } = await startSession(copy, choice!, briefing);
    warnings.push(...notes);
    if (leftToYou) warnings.push(leftToYou);
    result.left_to_you = leftToYou;
  }
  await record();
  context.log.write("info", `Handed ${folder} to ${remote.name}:${copy.there}`);
  return { ...result, applied: true, started: start, summary: briefing.name };
}

function operationOf({ folder, remote }: RemoteCopy) {
  return {
    kind: "handover",
    title: `Handover of ${folder} to ${remote.name}`,
    irreversible: `Work may have been done on ${remote.name} since. aht reclaim takes the project back with that work.`,
  };
}

/** A project inside this one or around it shares its files, so it counts too. */
function awayBlockers(context: Context, { id, folder }: TrackedProject, unstarted: boolean): string[] {
  const { spelling } = context.platform;
  return trackedProjects(context).filter((other) => other.entry.away && !(unstarted && other.id === id))
    .filter((other) => spelling.contains(other.folder, folder) || spelling.contains(folder, other.folder))
    .map(({ folder, entry: { away } }) =>
      `${folder} has been on ${away!.remote} since ${
        away!.since
      }. Open it with aht attach, or take it back with aht reclaim.`
    );
}

function defined({ agent, session }: HandoverOptions): Pick<HandoverOptions, "agent" | "session"> {
  return agent || session ? { agent, session } : {};
}

/** The session that was asked for, or else the last one that the user sat at. */
function choose(
  { machine, there }: RemoteCopy,
  { staged }: Outbound,
  { agent, session }: Pick<HandoverOptions, "agent" | "session">,
): Choice | undefined {
  const possible = AGENTS.filter(({ remote }) => remote).map(({ name }) => name);
  const names = possible.filter((name) => !agent || name === agent || name.startsWith(`${agent}-`));
  if (names.length === 0) {
    throw new BadInput(`--agent must be one of ${possible.join(", ")}, not ${agent}.`);
  }
  // An agent that is told to continue looks in the folder itself, and passes over scripted runs.
  const rank = ({ item, to }: PackedItem<PackedSession>) => (item.headless ? 2 : 0) + (to === there ? 0 : 1);
  const packedItems = staged.filter(({ staging }) => names.includes(staging.agent.name)).flatMap(({ packedItems }) =>
    packedItems
  )
    .filter((packed): packed is PackedItem<PackedSession> =>
      "id" in packed.item && !packed.item.parent && !packed.item.empty
    )
    .filter(({ item }) => item.id.startsWith(session ?? ""))
    .sort((a, b) => rank(a) - rank(b) || b.item.updated - a.item.updated);
  if (session !== undefined && packedItems.length !== 1) {
    const cause = packedItems.length > 1 ? "fits several sessions" : "is not a session of this project that can travel";
    throw new BadInput(`${session} ${cause}. aht sessions lists them.`);
  }
  if (packedItems.length > 0) return { agent: packedItems[0].survey.agent, packed: packedItems[0] };
  const name = agent ? names[0] : names.find((name) => machine.programs.has(agentNamed(name)!.programs[0]));
  return name ? { agent: agentNamed(name)! } : undefined;
}

function startBlockers({ machine, remote }: RemoteCopy, choice: Choice | undefined): string[] {
  const program = choice?.agent.programs[0];
  return [!multiplexerOf(machine) && "tmux", !(program && machine.programs.has(program)) && (program ?? "agent")]
    .flatMap((missing) => missing ? [`${remote.name} has no ${missing}. Install it there, or pass --no-start.`] : []);
}
