import { programOf } from "../../agents/shared/abilities.ts";
import { attempt } from "../../base/errors.ts";
import { findProgram, run } from "../../base/programs.ts";
import { HOUR } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { type BoardRow, rowsOf } from "./rows.ts";
import { duration } from "./duration.ts";
import { openSessions, readStores } from "./open.ts";
import type { OpenSession } from "./open_session.ts";
import { lastWritten } from "./tail.ts";

export interface Issue {
  issue: "twice" | "stuck" | "outside the app" | "older";
  detail: string;
}

export type CheckedRow = BoardRow & { issues: Issue["issue"][]; details: string[]; version: string | null };

const STUCK_MS = 3 * HOUR;
const VERSION_WAIT_MS = 15_000;
const CLOCK_SLACK_MS = 5000;

/** Every open session on this machine, with what is wrong with it. */
export async function checkup(context: Context): Promise<{ sessions: CheckedRow[]; notes: string[] }> {
  const { sessions, notes } = await openSessions(context, await readStores(context));
  const rows = await rowsOf(context, sessions);
  const installed = new Map<string, Promise<string>>();
  const checked = sessions.map(async (open, i): Promise<CheckedRow> => {
    const found = [twice(open, sessions), await stuck(context, open), await outside(open, sessions)];
    const issues = [...found, await older(context, open, installed)].filter((issue) => issue !== undefined);
    const details = issues.map(({ detail }) => detail);
    return { ...rows[i], version: open.version ?? null, issues: issues.map(({ issue }) => issue), details };
  });
  return { sessions: await Promise.all(checked), notes };
}

function twice(open: OpenSession, all: readonly OpenSession[]): Issue | undefined {
  const others = all.filter(({ survey, session, pid }) =>
    session && survey === open.survey && session === open.session && pid !== open.pid
  );
  if (others.length === 0) return undefined;
  const pids = others.map(({ pid }) => pid).join(" and ");
  return { issue: "twice", detail: `It is also open in process ${pids}, and neither sees the other's turns.` };
}

/** Long work is not stuck while it, or one of its subagents, still writes. */
export async function stuck({ now }: Context, open: OpenSession): Promise<Issue | undefined> {
  if (open.state !== "working") return undefined;
  const last = Math.max(open.since ?? 0, await lastWritten(open));
  if (last === 0 || now() - last < STUCK_MS) return undefined;
  return { issue: "stuck", detail: `It counts as working, and has written nothing for ${duration(now() - last)}.` };
}

/** Only for a user of Remote Control. */
async function outside(
  { remoteControl, headless, survey }: OpenSession,
  all: readonly OpenSession[],
): Promise<Issue | undefined> {
  if (remoteControl !== false || headless) return undefined;
  const preferences = await survey.agent.preferences?.();
  const isUsed = preferences?.wantsRemoteControl?.(survey.store) ||
    all.some((other) => other.survey === survey && other.remoteControl);
  return isUsed ? { issue: "outside the app", detail: "Remote Control does not reach it." } : undefined;
}

/** An agent that does not record its release is older when its program has been replaced since it started. */
async function older(
  { env, home, platform }: Context,
  { survey, version, pid, headless }: OpenSession,
  installed: Map<string, Promise<string>>,
): Promise<Issue | undefined> {
  const name = programOf(survey.agent);
  const program = name && findProgram(name, env);
  if (!program || !pid || headless) return undefined;
  if (!version) {
    const info = attempt(() => Deno.statSync(program));
    const made = (info?.birthtime ?? info?.mtime)?.getTime() ?? 0;
    const isOlder = made > (platform.processes.get(pid)?.startedAt ?? Infinity) + CLOCK_SLACK_MS;
    return isOlder ? { issue: "older", detail: `${survey.agent.label} has been updated since it started.` } : undefined;
  }
  if (!installed.has(program)) {
    const asked = run([program, "--version"], { env, cwd: home, timeoutMs: VERSION_WAIT_MS });
    installed.set(program, asked.then(({ stdout }) => /\d+(\.\d+)+/.exec(stdout)?.[0] ?? ""));
  }
  const latest = await installed.get(program)!;
  if (!isNewer(latest, version)) return undefined;
  return { issue: "older", detail: `It runs ${version}, and ${latest} is installed.` };
}

function isNewer(version: string, other: string): boolean {
  const otherParts = other.split(".");
  const differences = version.split(".").map((part, i) => parseInt(part) - parseInt(otherParts[i] ?? "0"));
  return (differences.find(Boolean) ?? 0) > 0;
}
