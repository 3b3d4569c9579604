import { join } from "node:path";
import { agentNamed } from "../../agents/mod.ts";
import * as v from "valibot";
import type { TurnCall } from "../../agents/shared/hook_input.ts";
import { BadInput, Refused } from "../../base/errors.ts";
import { writeAtomic } from "../../base/files.ts";
import type { Json } from "../../base/json.ts";
import { lockFile, retry } from "../../base/locks.ts";
import { readState } from "../../base/state_file.ts";
import { DAY } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { ownTerminal } from "../terminals/mod.ts";
import type { PaneAgent } from "../terminals/pane_agents.ts";
import { ownPane } from "../terminals/presence.ts";
import type { Terminal } from "../terminals/terminal.ts";
import type { OpenTerminals } from "./capture.ts";
import { workspaceFolder } from "./due.ts";
import { asName, lastRenamed, nameAfter, type NameRecord } from "../terminals/names.ts";

export interface NamedSession {
  agent: string;
  session: string;
  folder: string;
  tab: string | null;
  name: string | null;
  /** The name that it takes at its next prompt. */
  next: string | null;
}

/** A session's next name that was set or dropped, or a title that its tab was given. */
export type NameChange = { session: string; next: string | null } | { session: string; title: string };

export interface Naming {
  sessions: NamedSession[];
  changes: NameChange[];
}

/** A session in its tab, at one moment. */
interface SessionInTab {
  session: string;
  terminal: Terminal;
  pane: string;
  tab: { title?: string; panes: number };
  name?: string;
  branch?: boolean;
}

type Records = Record<string, NameRecord>;

const FORMAT = 1;
const KEEP_MS = 30 * DAY;
const LOCK_WAIT_MS = 5000;

async function withRecords<T>(context: Context, save: boolean, work: (records: Records) => Promise<T>): Promise<T> {
  const path = join(workspaceFolder(context), "names.json");
  using lock = save ? await retry(LOCK_WAIT_MS, () => lockFile(`${path}.lock`)) : undefined;
  if (save && !lock) throw new Refused("Another aht is naming sessions. Try again.");
  const schema = v.object({ sessions: v.record(v.string(), v.object({ at: v.number() })) });
  const saved = readState(path, { schema, version: FORMAT, fix: "Delete it to start afresh." });
  const records: Records = saved?.sessions ?? {};
  const before = JSON.stringify(records);
  const result = await work(records);
  if (save && JSON.stringify(records) !== before) {
    const sessions = Object.fromEntries(Object.entries(records).filter(([, { at }]) => context.now() - at < KEEP_MS));
    writeAtomic(path, JSON.stringify({ version: FORMAT, sessions }), { durable: false });
  }
  return result;
}

/** Brings a session's record up to date, and with `retitle` its tab. A tab that is shared keeps its title. */
async function follow(
  context: Context,
  records: Records,
  { session, terminal, pane, tab, name, branch }: SessionInTab,
  { openIds, retitle }: { openIds: () => Promise<string[]>; retitle: boolean },
): Promise<{ record: NameRecord; newTitle?: string }> {
  const before = records[session];
  const isNewBranch = branch && !before && tab.title;
  const renamed = isNewBranch ? "tab" : lastRenamed(before, tab.title, name);
  // Renewed at most daily, so that the file is not written at every prompt.
  const at = before && context.now() - before.at < DAY ? before.at : context.now();
  const record = { ...before ?? { name, branch }, tab: tab.title, seen: name ?? before?.seen, at };
  records[session] = record;
  if (renamed === "tab") {
    const taken = new Set((await openIds()).filter((id) => id !== session).map((id) => records[id]?.name));
    record.name = nameAfter(tab.title!, taken, record.branch);
    record.pending = record.name !== name;
  } else if (renamed === "session") {
    Object.assign(record, { name, pending: false });
    if (retitle && tab.panes === 1) {
      await terminal.rename(pane, name!);
      record.tab = (await terminal.tabOf(pane)).title;
    }
  }
  return { record, newTitle: renamed === "session" && tab.panes === 1 && name !== tab.title ? name : undefined };
}

/** From a hook: the output that gives its session a name, if it is to take one now. */
export async function nameAtPrompt(
  context: Context,
  call: TurnCall,
): Promise<Record<string, Json>> {
  const { session } = call;
  const facts = await agentNamed(call.agent)?.naming?.();
  const terminal = ownTerminal(context);
  const pane = ownPane(context.env);
  if (!context.settings.tab_names || !facts?.isInteractive(context.env) || !terminal || !pane) return {};
  const tab = await terminal.tabOf(pane);
  const name = facts.chosenName(call.transcript);
  const openIds = async () => {
    const { agents } = await (await import("./capture.ts")).readTerminals(context);
    // After `/clear` the pane may still show the session that this one follows.
    return agents.filter((running) => running.pane.id !== pane).flatMap(({ session }) => session ?? []);
  };
  return await withRecords(context, true, async (records) => {
    const inTab = { session, terminal, pane, tab, name, branch: call.isBranch || undefined };
    const { record } = await follow(context, records, inTab, { openIds, retitle: true });
    if (!record.pending) return {};
    record.pending = false;
    return facts.hookOutput(call.event, record.name!);
  });
}

export interface NamingOptions {
  /** Otherwise nothing is written and no tab is retitled. */
  apply?: boolean;
  /** Has every session follow its tab again. */
  syncAll?: boolean;
  /** An empty name has it follow its tab again. */
  rename?: { session: string; to: string };
}

/** Looks for renames on both sides, and gives each open session that can be named. */
export function noteRenames(
  context: Context,
  { agents }: OpenTerminals,
  { apply = true, syncAll, rename }: NamingOptions = {},
): Promise<Naming> {
  const named = agents.filter(({ session, survey }) => session && survey.agent.naming);
  if (rename && !named.some(({ session }) => session === rename.session)) {
    throw new BadInput(`No open session ${rename.session} can be named. aht tab-names lists those that can.`);
  }
  if (named.length === 0) return Promise.resolve({ sessions: [], changes: [] });
  const openIds = () => Promise.resolve(named.map(({ session }) => session!));
  return withRecords(context, apply, async (records) => {
    const naming: Naming = { sessions: [], changes: [] };
    for (const running of named) {
      const inTab = await sessionInTab(running);
      const { session, name } = inTab;
      const to = rename?.session === session ? rename.to : undefined;
      const nextBefore = nextNameOf(records[session]);
      if (syncAll || to === "") records[session] = { branch: records[session]?.branch, seen: name, at: context.now() };
      const { record, newTitle } = await follow(context, records, inTab, { openIds, retitle: apply });
      if (to) Object.assign(record, { name: asName(to), pending: asName(to) !== name });

      const next = nextNameOf(record);
      if (next !== nextBefore) naming.changes.push({ session, next });
      if (newTitle) naming.changes.push({ session, title: newTitle });
      const agent = running.survey.agent.name;
      const { folder } = running.pane;
      naming.sessions.push({ agent, session, folder, tab: record.tab ?? null, name: name ?? null, next });
    }
    return naming;
  });
}

function nextNameOf(record: NameRecord | undefined): string | null {
  return record?.pending ? record.name! : null;
}

/** Only for an agent that has a session and can name it. */
async function sessionInTab({ survey, terminal, pane, tab, session }: PaneAgent): Promise<SessionInTab> {
  const naming = await survey.agent.naming!();
  const stored = survey.history.sessions.find(({ id }) => id === session);
  const name = stored && naming.chosenName(naming.transcriptOf(stored));
  return { session: session!, terminal, pane: pane.id, tab: { title: tab.title, panes: tab.panes.length }, name };
}
