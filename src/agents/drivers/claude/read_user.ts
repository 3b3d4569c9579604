// The user's side of a transcript, which also has all that Claude Code and editors inject.
import { asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { EventBody } from "../../contract/events.ts";
import { contentImages, contentText, prompts } from "../../shared/event_shapes.ts";
import { type HeldRecords, nameSet, unknown, type Unplaced } from "../../shared/read_records.ts";
import { resultEvents } from "./read_results.ts";

const INJECTED_TAGS = [
  "system-reminder",
  "ide_\\w+",
  "local-command-[a-z]+",
  "(?:task|bash|agent)-notification",
  "(?:teammate|cross-session)-message",
  "(?:user-prompt-submit|session-start|post-tool-use)-hook",
  "fork-boilerplate",
  "tick",
].join("|");
/** Such elements stand at the start or the end of a text. Within one, the user is quoting. */
const LEADING = new RegExp(`^(?:\\s*<(${INJECTED_TAGS})(?: [^>]*)?>[^]*?(?:</\\1>|$))+\\s*`);
const TRAILING_REMINDER = /\n<system-reminder>(?:(?!<system-reminder>)[^])*<\/system-reminder>\s*$/;
const NOTICE =
  /^(\[Request interrupted by user[^\]]*\]$|\{"task_id":|Caveat: The messages below |Base directory for this skill: )/;
const FROM_OTHER_SESSION = /^(Another Claude session sent a message:\s*)?<(teammate|cross-session)-message\b/;
const SUMMARY = "This session is being continued from a previous conversation";
const BLOCKS = nameSet("text image document tool_result");

/** Keys of held records: a prompt that waits in the queue, and one that has joined a running turn. */
const QUEUED = "queued ";
const JOINED = "joined ";

export function* userEvents(record: Foreign, held: HeldRecords): Generator<Unplaced> {
  const { content } = record.message;
  const blocks = asList(content);
  for (const block of blocks) if (!BLOCKS.has(block?.type)) yield unknown("user", block?.type);
  const results = blocks.filter((block) => block?.type === "tool_result");
  for (const block of results) yield* resultEvents(block, record, held);
  const whole = contentText(content);
  if (FROM_OTHER_SESSION.test(whole)) return yield { kind: "output", text: whole };
  if (record.isMeta || !isFromUser(record)) return;
  if (results.length > 0) {
    // What is typed while allowing a call follows its result.
    return yield* record.sourceToolAssistantUUID && !record.isSidechain ? prompts(typedText(content)) : [];
  }
  if (asText(record.planContent)) return yield* carriedPlan(record.planContent);
  if (record.isCompactSummary || whole.startsWith(SUMMARY)) return yield { kind: "compaction", text: whole };
  yield* /^\s*<(bash|command)-(?!notification)/.test(whole) ? commandEvents(whole) : prompts(typedText(content));
  yield* contentImages(content);
}

/** Accepting a plan can begin a new session, whose first message Claude Code writes. */
function carriedPlan(plan: string): EventBody[] {
  const heading = plan.trim().split("\n", 1)[0].replace(/^#+\s*/, "");
  return [{ kind: "title", text: heading }, { kind: "compaction", text: plan }];
}

/** Releases that record where a message comes from call the user "human". A subagent's task comes from its session. */
function isFromUser({ origin, isSidechain }: Foreign): boolean {
  return !origin?.kind || origin.kind === "human" || origin.kind === "channel" || isSidechain === true;
}

function typedText(content: unknown): string {
  const parts = typeof content === "string" ? [content] : asList(content).map((block) => asText(block?.text));
  return parts.map((part) => part.replace(LEADING, "").replace(TRAILING_REMINDER, ""))
    .filter((part) => part && !NOTICE.test(part) && !FROM_OTHER_SESSION.test(part)).join("\n");
}

/** What the user ran with `!` or `/`. A skill or a custom command is a request to the model, and so a prompt. */
export function* commandEvents(text: string): Generator<EventBody> {
  const part = (tag: string) => {
    const start = text.indexOf(`<${tag}>`);
    return start < 0 ? "" : text.slice(start + tag.length + 2, text.lastIndexOf(`</${tag}>`)).trim();
  };
  const output = [part("bash-stdout"), part("bash-stderr")].filter(Boolean).join("\n");
  if (output) return yield { kind: "output", text: output };
  if (part("bash-input")) return yield { kind: "call", tool: "Bash", text: part("bash-input"), shell: true };
  const name = part("command-name").replace(/^\/?/, "/");
  const args = part("command-args");
  // Claude Code's own commands begin with the name. A skill that the model has called for has a name with no slash.
  const isRequest = text.trimStart().startsWith("<command-message>") &&
    /<command-name>\/|<command-contents>/.test(text);
  if (isRequest) yield { kind: "prompt", text: `${name} ${args}`.trim() };
  else if (args) yield { kind: "call", tool: name, text: args };
}

/** What the user typed while the agent was working. */
export function* queuedEvents(attachment: Foreign, held: HeldRecords): Generator<EventBody> {
  for (const key of held.keys(JOINED)) held.drop(key);
  if ((attachment.commandMode ?? "prompt") !== "prompt" || attachment.isMeta || !isFromUser(attachment)) return;
  yield* prompts(typedText(attachment.prompt));
  yield* contentImages(attachment.prompt);
}

/** Follows the queue of prompts. One that is dequeued gets a record of its own, and one that is removed may not. */
export function queueOperation({ operation, timestamp, content }: Foreign, held: HeldRecords): void {
  const waiting = held.keys(QUEUED);
  if (operation === "enqueue") held.hold(`${QUEUED}${timestamp} ${waiting.length}`);
  if (operation === "dequeue") held.drop(waiting[0]);
  if (operation === "popAll") waiting.forEach((key) => held.drop(key));
  // Releases that repeat the content here also write an attachment.
  if (operation === "remove" && content !== undefined) held.drop(waiting[0]);
  else if (operation === "remove" && waiting[0]) held.rename(waiting[0], JOINED + waiting[0]);
}

/** Prompts that have joined a turn, in the releases from 2.0 to early 2.1 that wrote no attachment for them. */
export function* unattachedPrompts(held: HeldRecords): Generator<Unplaced> {
  for (const key of held.keys(JOINED)) {
    const { record, offset } = held.take(key) ?? {};
    const text = typedText(record?.content);
    if (text) yield { kind: "prompt", text, time: asTime(record.timestamp), offset };
  }
}
