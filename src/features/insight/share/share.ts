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

const TOOL_TEXT = { lines: 30, characters: 2000 }, SCRUBBED = 6000;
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

export async function sharedOf(ledger: Ledger, session: LedgerSession, { tools }: { tools: boolean }): Promise<Shared> {
  const folders = [projectOf(ledger, session), session.folder, session.listing.session.folder];
  const scrubber = new Scrubber(ledger.context, folders), shown: Event[] = [];
  const withSecrets = new Set(secretsOf(ledger, [session]).map(({ offset }) => offset));
  for (const event of await rawEventsOf(session)) {
    scrubber.learn(event, withSecrets.has(event.offset));
    if (event.sidechain && !session.parent) continue;
    if (event.kind === "edit") shown.push({ kind: "edit", path: event.path, offset: event.offset });
    else if (event.kind !== "call" && event.kind !== "output") shown.push(event);
    else if (tools) shown.push({ ...event, text: roughly(event.text) });
  }
  const scrub = scrubber.ready(shown.flatMap((event) => "text" in event ? event.text : []));
  const clean = (text: string) =>
    scrub(mask(text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(UNSEEN, "").toWellFormed())).trimEnd();
  const { label } = session.listing.keeper.agent, turns: Turn[] = [], calls = new Map<string | undefined, ToolUse>();
  for (const event of shown) {
    const isUser = event.kind === "prompt", part = partOf(event, clean);
    if (event.kind === "call") calls.set(event.callId, part as ToolUse);
    const call = event.kind === "output" && calls.get(event.callId);
    if (call && !call.output) Object.assign(call, { output: shortened(clean(event.text)), failed: event.failed });
    if (!part || (part.kind !== "tool" && !part.text)) continue;
    if (isUser || turns.at(-1)?.isUser !== false) turns.push({ isUser, speaker: isUser ? "User" : label, parts: [] });
    const { parts } = turns.at(-1)!;
    if (part.kind !== "note" || !parts.some(({ text }) => text === part.text)) parts.push(part);
  }
  const days = [...new Set([session.began, session.ended].map(dayOf))];
  // A title that was cut from the first prompt may end in half of something private.
  const whole = session.title?.replace(/\s*\S*(…|\.\.\.)$/, "…");
  return {
    title: clean(whole || `A session with ${label}`),
    facts: [label, days.join(" to "), count(session.prompts, "prompt")],
    turns,
  };
}

function partOf(event: Event, clean: (text: string) => string): Part | undefined {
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

/** Well more than will be shown, and whole words: half of a key, an address or a path would not be recognised. */
function roughly(text: string): string {
  if (text.length <= SCRUBBED) return text;
  const head = text.slice(0, SCRUBBED), end = Math.max(...[..." \n,"].map((mark) => head.lastIndexOf(mark)));
  return `${head.slice(0, end + 1)}…`;
}

function shortened(text: string): string {
  const head = text.slice(0, TOOL_TEXT.characters).split("\n", TOOL_TEXT.lines).join("\n").toWellFormed();
  return head.length === text.length ? text : `${head}\n… (shortened)`;
}

export const FOOTNOTE = "Shared with aht. Keys, e-mail addresses, user names and local paths were replaced.";
