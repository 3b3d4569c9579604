import { basename } from "node:path";
import { attempt } from "../../base/errors.ts";
import type { Foreign } from "../../base/json.ts";
import { lastLines } from "../../base/lines.ts";
import type { Process } from "../../platform/platform.ts";
import type { LiveSession, Machine, Session } from "../contract/agent.ts";

/** On macOS, Python runs as `Python.app/Contents/MacOS/Python`. */
const INTERPRETERS = /^(node|bun|deno|python[\d.]*)$/i;
/** How long after a process's start its pid file can claim to have been written first, given coarse clocks. */
const CLOCK_SLACK_MS = 5000;
const TAIL = 256 << 10;

/** What some agents tell of an open session beyond its state. */
export interface LiveDetail extends LiveSession {
  /** When the state began, in milliseconds since 1970. */
  since?: number;
  /** For a state that is read off the end of a transcript: when that was written. */
  asOf?: number;
  /** The name that the user gave it. Not masked. */
  title?: string;
  /** The release of the agent that runs it. */
  version?: string;
  /** For an agent that has Remote Control: whether this session can be reached through it. */
  remoteControl?: boolean;
  /** It has no terminal. */
  headless?: boolean;
  /** For an entry that names no session: the one that it most likely is. */
  likely?: string;
  /** `pid` is a server for many sessions. These are the processes that may be showing this one. */
  clients?: number[];
  /** A file that is written when the state changes. */
  log?: string;
}

/** Whether a record is older than a process. A turn that such a record leaves open was cut short. */
export function predates(time: number | undefined, process: Process | undefined): boolean {
  return (process?.startedAt ?? 0) > (time ?? Infinity) + CLOCK_SLACK_MS;
}

const programName = (path = ""): string => basename(path).replace(/\.(exe|cmd|[cm]?js|py)$/i, "");

/** The user's processes that run one of these programs, natively or as an interpreter's script. */
export function processesOf({ platform }: Machine, ...programs: string[]): Process[] {
  return platform.processes.all().filter(({ name, args: [first, ...rest] }) => {
    const script = INTERPRETERS.test(programName(first)) ? rest.find((arg) => !arg.startsWith("-")) : undefined;
    return [name, first, script].some((word) => programs.includes(programName(word)));
  });
}

/** The value that a command line gives to one of these flags. */
export function flagValue(args: readonly string[], ...flags: string[]): string | undefined {
  const words = args.flatMap((arg) => /^--[\w-]+=/.test(arg) ? arg.split(/=(.*)/s, 2) : [arg]);
  const at = words.findIndex((word) => flags.includes(word));
  return at < 0 ? undefined : words[at + 1];
}

/** The processes without the launchers among them, which only start another. */
export function withoutLaunchers(processes: readonly Process[]): Process[] {
  const parents = new Set(processes.map(({ parent }) => parent));
  return processes.filter(({ pid }) => !parents.has(pid));
}

/** Entries for processes that cannot be paired with a session. A launcher and its child count once. */
export function unidentified(processes: readonly Process[]): LiveSession[] {
  return withoutLaunchers(processes).filter(({ cwd }) => cwd)
    .map(({ pid, cwd }) => ({ pid, folder: cwd, state: "unknown" }));
}

/** The process that wrote a pid file, if it still runs. Such a file outlives a killed process, and pids get reused. */
export function writerOf(
  { platform }: Machine,
  recorded: { pid: unknown; startTicks?: string; startedAt?: number },
): Process | undefined {
  const process = Number.isSafeInteger(recorded.pid) ? platform.processes.get(recorded.pid as number) : undefined;
  if (process?.startTicks && /^\d+$/.test(recorded.startTicks ?? "")) {
    return process.startTicks === recorded.startTicks ? process : undefined;
  }
  return predates(recorded.startedAt, process) ? undefined : process;
}

/**
 * Like `unidentified`, with the state of the session that a process has most likely written: its folder's latest. A guess
 * must not make any other session count as closed, so the entries still name none.
 */
export function withGuessedStates<S extends Session>(
  processes: readonly Process[],
  sessions: readonly S[],
  stateOf: (session: S) => LiveSession["state"],
): LiveDetail[] {
  const entries = unidentified(processes);
  return entries.map((entry) => {
    if (entries.some((other) => other !== entry && other.folder === entry.folder)) return entry;
    const since = processes.find(({ pid }) => pid === entry.pid)!.startedAt ?? Infinity;
    const [latest] = sessions.filter(({ folder, updated }) => folder === entry.folder && updated >= since)
      .sort((a, b) => b.updated - a.updated);
    return {
      ...entry,
      likely: latest?.id,
      asOf: latest?.updated,
      state: (latest && attempt(() => stateOf(latest))) ?? "unknown",
    };
  });
}

/** The last record near the end of a JSONL file that passes a test. */
export function lastRecord(path: string, test: (record: Foreign) => unknown): Foreign {
  return lastLines(path, TAIL).values().map((line) => line.record()).find((record) => record && test(record));
}
