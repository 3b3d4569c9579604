import type { Event } from "../../../agents/contract/events.ts";
import { Failure } from "../../../base/errors.ts";
import { mask } from "../../../base/mask.ts";
import { count } from "../../../base/text.ts";
import { secretsOf } from "../../ledger/facts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findSession, type LedgerSession, type SessionFilter, sessionsOf } from "../../ledger/sessions.ts";
import { rawEventsOf } from "../../ledger/transcript.ts";
import { dayOf } from "../active_time.ts";
import { projectOf } from "../projects.ts";
import { Scrubber } from "./scrub.ts";

/** A session with nothing private left in it. */
export interface Shared {
  title: string;
  /** The agent, the day and the size. */
  facts: string[];
  turns: Turn[];
}

export interface Turn {
  isUser: boolean;
  speaker: string;
  parts: Part[];
}

export type Part = { kind: "text" | "note"; text: string } | ToolUse;

interface ToolUse {
  kind: "tool";
  title: string;
  text: string;
  output: string;
  failed?: boolean;
}

const TOOL_TEXT = { lines: 30, characters: 2000 };
const SCRUBBED = 6000;
// deno-lint-ignore no-control-regex
const UNSEEN = /\x1b\[[\d;?]*[A-Za-z]|[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** The session that is meant: by default a project's latest. Throws Failure if there is none. */
export function sessionToShare(ledger: Ledger, filter: SessionFilter, id?: string): LedgerSession {
  const session = id === undefined
    ? sessionsOf(ledger, filter).find(({ parent, prompts }) => !parent && prompts > 0)
    : findSession(ledger, id, filter);
  if (session) return session;
  const advice = filter.agent ? "Try without --agent." : "aht sessions lists all, and --session ID picks one.";
  throw new Failure(`There is no session in ${filter.project}. ${advice}`);
}

type Clean = (text: string) => string;

export async function sharedOf(ledger: Ledger, session: LedgerSession, { tools }: { tools: boolean }): Promise<Shared> {
  const folders = [projectOf(ledger, session), session.folder, session.listing.session.folder];
  const scrubber = new Scrubber(ledger.context, folders);
  const withSecrets = new Set(secretsOf(ledger, [session]).map(({ offset }) => offset));
  const shown: Event[] = [];
  for (const event of await rawEventsOf(session)) {
    scrubber.learn(event, withSecrets.has(event.offset));
    const isSubagents = event.sidechain && !session.parent;
    const kept = isSubagents ? undefined : reduced(event, tools);
    if (kept) shown.push(kept);
  }
  const scrub = scrubber.ready(shown.flatMap((event) => "text" in event ? event.text : []));
  const clean: Clean = (text) => scrub(mask(visible(text))).trimEnd();

  const { label } = session.listing.source.agent;
  const days = [...new Set([session.began, session.ended].map(dayOf))];
  // A title that was cut from the first prompt may end in half of something private.
  const title = session.title?.replace(/\s*\S*(…|\.\.\.)$/, "…");
  return {
    title: clean(title || `A session with ${label}`),
    facts: [label, days.join(" to "), count(session.prompts, "prompt")],
    turns: turnsOf(shown, label, clean),
  };
}

/** As much of an event as the page can need. */
function reduced(event: Event, withTools: boolean): Event | undefined {
  if (event.kind === "edit") return { kind: "edit", path: event.path, offset: event.offset };
  if (event.kind !== "call" && event.kind !== "output") return event;
  return withTools ? { ...event, text: roughly(event.text) } : undefined;
}

/** With plain line ends, and without characters that a reader would not see. */
function visible(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(UNSEEN, "").toWellFormed();
}

function turnsOf(events: readonly Event[], agentLabel: string, clean: Clean): Turn[] {
  const turns: Turn[] = [];
  const calls = new Map<string | undefined, ToolUse>();
  for (const event of events) {
    if (event.kind === "output") {
      const call = calls.get(event.callId);
      if (call && !call.output) Object.assign(call, { output: shortened(clean(event.text)), failed: event.failed });
      continue;
    }
    const part = partOf(event, clean);
    if (event.kind === "call") calls.set(event.callId, part as ToolUse);
    if (!part || (part.kind !== "tool" && !part.text)) continue;

    const isUser = event.kind === "prompt";
    const continuesAnswer = !isUser && turns.at(-1)?.isUser === false;
    if (!continuesAnswer) turns.push({ isUser, speaker: isUser ? "User" : agentLabel, parts: [] });
    const { parts } = turns.at(-1)!;
    const isRepeatedNote = part.kind === "note" && parts.some(({ text }) => text === part.text);
    if (!isRepeatedNote) parts.push(part);
  }
  return turns;
}

function partOf(event: Event, clean: Clean): Part | undefined {
  switch (event.kind) {
    case "prompt":
    case "answer":
      return { kind: "text", text: clean(event.text) };
    case "call":
      return {
        kind: "tool",
        title: event.shell ? "Shell" : clean(event.tool),
        text: shortened(clean(event.text)),
        output: "",
      };
    case "edit":
      return { kind: "note", text: `Changed ${clean(event.path)}` };
    case "compaction":
      return { kind: "note", text: "The conversation was compacted here." };
    case "limit":
      return { kind: "note", text: "Stopped at a usage limit." };
  }
}

/** Cuts a long text between words, far beyond what is shown. Half of a key, an address or a path would not be scrubbed. */
function roughly(text: string): string {
  if (text.length <= SCRUBBED) return text;
  const head = text.slice(0, SCRUBBED);
  const end = Math.max(...[..." \n,"].map((mark) => head.lastIndexOf(mark)));
  return `${head.slice(0, end + 1)}…`;
}

function shortened(text: string): string {
  const head = text.slice(0, TOOL_TEXT.characters).split("\n", TOOL_TEXT.lines).join("\n").toWellFormed();
  return head.length === text.length ? text : `${head}\n… (shortened)`;
}

export const FOOTNOTE = "Shared with aht. Keys, e-mail addresses, user names and local paths were replaced.";
