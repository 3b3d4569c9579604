import { basename, join } from "node:path";
import type { Agent } from "../../agents/contract/agent.ts";
import { messageOf } from "../../base/errors.ts";
import { lstat, stat } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import { printable } from "../../base/text.ts";
import { localStamp, localTime } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { ownFolder } from "../../projects/own_folder.ts";
import type { State } from "../../projects/state.ts";
import { isCovered, takeCheckpoint } from "../checkpoint/take.ts";
import { withLedger } from "../ledger/ledger.ts";
import { sessionToResume } from "../ledger/resume.ts";
import { summaryMarkdown } from "../summary/markdown.ts";
import type { Summary } from "../summary/summarise.ts";
import { lineOf } from "../terminals/launch.ts";
import { openInTerminal } from "../terminals/open.ts";
import { projectAround } from "../handover/entries.ts";
import { type Objections, sessionsIn } from "../trees/in_use.ts";
import { briefOf } from "./brief.ts";
import { startableNamed } from "./startable.ts";
import { summaryOf } from "./summary_of.ts";
import { leaveNote } from "./waiting_note.ts";

export interface SwitchOptions {
  /** As typed. */
  to: string;
  /** The beginning of an id. Default: the folder's latest session. */
  session?: string;
  /** False only gives the line that starts the agent. */
  window?: boolean;
  apply: boolean;
  progress?: Progress;
}

export interface Switched extends Objections {
  applied: boolean;
  project: string;
  from: { agent: string; label: string; session: string; title: string | null };
  to: { agent: string; label: string };
  /** The summary's file. */
  summary: string;
  prompt: string;
  /** How the prompt gets to the agent: on its command line, through aht's start hook, or only by the user. */
  prompt_by: "command" | "hook" | "user";
  command: string[];
  /** The command as a person would type it. */
  line: string;
  checkpoint?: string;
  /** Where it was started. */
  terminal?: string | null;
}

/**
 * Starts another agent on the summary of a session. It starts as the user would start it, with no flag and never
 * headless, so it has just the permissions that the user has given it.
 */
export async function switchAgent(context: Context, path: string, options: SwitchOptions): Promise<Switched> {
  const { agent, launcher, missing } = await startableNamed(context, options.to);
  const { progress } = options;
  const { session, summary, state } = await withLedger(context, async (ledger) => {
    const session = sessionToResume(ledger, options.session, { project: path });
    const { catalog } = ledger;
    return {
      session,
      state: catalog.state,
      summary: await summaryOf(context, catalog, session.listing, session.folder),
    };
  }, { progress });
  const { folder, listing: { source: { agent: { label } } } } = session;
  const blockers = missing ? [missing] : [];
  if (!stat(folder)?.isDirectory) {
    blockers.push(`The session's folder ${folder} is gone. If it moved, run aht reconcile.`);
  }
  if (summary.exchanges.length === 0) blockers.push(`Nothing has been asked in session ${session.id} yet.`);
  const warnings = await warningsAbout(context, state, folder);

  const name = freeName(folder, `${localStamp(context.now())}-${session.agent}-to-${agent.name}`);
  const prompt = `[aht] You take over from ${label} in this folder. ${briefOf(summary, 3, 500)} ` +
    `The whole summary is in .aht/handover/${name}. Say in a few lines where the work stands, then go on with it.`;
  const prompted = launcher.command({ do: "start", prompt });
  const command = prompted ?? launcher.command({ do: "start" })!;
  const result: Switched = {
    applied: false,
    project: folder,
    from: { agent: session.agent, label, session: session.id, title: session.title },
    to: { agent: agent.name, label: agent.label },
    summary: join(folder, ".aht", "handover", name),
    prompt,
    prompt_by: prompted ? "command" : promptFallbackOf(agent),
    command,
    line: lineOf(context, { folder, command }),
    blockers,
    warnings,
  };
  if (!options.apply || blockers.length > 0) return result;

  writeSummary(context, result, summary);
  result.checkpoint = await checkpointBefore(context, result, progress);
  // An empty note keeps `informed_sessions` from telling it the same again.
  leaveNote(context, { agent: agent.name, folder, text: prompted ? "" : prompt });
  if (options.window !== false) {
    const opening = { folder, command, title: `${basename(folder)}: ${agent.label}` };
    const { terminal, problem } = await openInTerminal(context, opening);
    result.terminal = terminal;
    if (problem) warnings.push(problem);
  }
  context.log.write("info", `Switched ${folder} from ${label} to ${agent.label}`);
  return { ...result, applied: true };
}

async function warningsAbout(context: Context, state: State, folder: string): Promise<string[]> {
  const warnings = [];
  const away = projectAround(context, folder)?.entry.away;
  if (away) {
    warnings.push(`This project is on ${away.remote}, and the work done there is not here. aht reclaim fetches it.`);
  }
  for (const open of await sessionsIn(context, state, [folder])) {
    if (open.state !== "idle") warnings.push(`${open.label} may still be working in this folder. Stop it first.`);
  }
  return warnings;
}

/** For an agent that takes no prompt on its command line. */
function promptFallbackOf(agent: Agent): Switched["prompt_by"] {
  return agent.hooks?.addContext ? "hook" : "user";
}

function writeSummary(context: Context, { project, from, to, summary: path }: Switched, summary: Summary): void {
  const when = localTime(context.now()).replace("T", " at ");
  const heading = `# From ${from.label} to ${to.label}\n\n` +
    `Session ${printable(from.session)} in ${printable(project)}, as it stood on ${when}.\n`;
  const file = join(ownFolder(project, "handover"), basename(path));
  Deno.writeTextFileSync(file, heading + summaryMarkdown(summary), { createNew: true, mode: 0o600 });
}

/** Gives the checkpoint's id. One that fails adds a warning, and does not stop the switch. */
async function checkpointBefore(context: Context, { project, to, warnings }: Switched, progress?: Progress) {
  try {
    if (!isCovered(context, project)) return undefined;
    const { checkpoint } = await takeCheckpoint(context, project, { cause: "switch", agent: to.agent, progress });
    return checkpoint.id;
  } catch (error) {
    warnings.push(`No checkpoint was taken. ${messageOf(error)}`);
  }
}

function freeName(folder: string, stem: string): string {
  for (let n = 1;; n++) {
    const name = n === 1 ? `${stem}.md` : `${stem}-${n}.md`;
    if (!lstat(join(folder, ".aht", "handover", name))) return name;
  }
}
