// Calls of tools, their output, and the edits that they make.
import { asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import type { Edit, EventBody } from "../../contract/events.ts";
import { diffReplacements, patchEdits, recordedText } from "../../shared/edits.ts";
import { argumentText, contentImages, contentText, prompts, todoList } from "../../shared/event_shapes.ts";
import { type HeldRecords, nameSet, unknown, type Unplaced } from "../../shared/read_records.ts";

/** Items that are encrypted, or are Codex's own bookkeeping. */
const UNREADABLE = nameSet(`
  additional_tools compaction compaction_summary compaction_trigger context_compaction ghost_snapshot reasoning
  tool_search_output`);
const PATCH = "*** Begin Patch";
const APPLIED = "Success. Updated the following files";
const NOTE = "user_note: ";

export function* toolEvents(item: Foreign, held: HeldRecords): Generator<Unplaced> {
  switch (item.type) {
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call":
      return yield* callEvents(item, held);
    case "function_call_output":
    case "custom_tool_call_output":
      return yield* outputEvents(item, held);
    case "web_search_call":
      return yield { kind: "call", tool: "web_search", text: argumentText({ ...item.action, type: undefined }) };
    case "tool_search_call":
      return yield { kind: "call", tool: "tool_search", text: argumentText(item.arguments) };
    case "image_generation_call":
      yield { kind: "call", tool: "image_generation", callId: asText(item.id), text: asText(item.revised_prompt) };
      return yield { kind: "image", callId: asText(item.id) };
    case "agent_message":
      // From another agent of the same session.
      return yield { kind: "output", text: contentText(item.content) };
    default:
      if (!UNREADABLE.has(item.type)) yield unknown("response_item", item.type);
  }
}

function inputOf(item: Foreign): Foreign {
  return parseObject(item.arguments) ?? item.action ?? item.input ?? item.arguments;
}

function commandLine(input: Foreign): string | undefined {
  const command = input?.cmd ?? input?.command;
  if (!Array.isArray(command)) return recordedText(command);
  return /^-l?c$/.test(command[1]) ? asText(command[2]) : command.join(" ");
}

function* callEvents(item: Foreign, held: HeldRecords): Generator<EventBody> {
  const callId = asText(item.call_id);
  const tool = asText(item.name) || "shell";
  const input = inputOf(item);
  const line = commandLine(input);
  const text = line ?? argumentText(input);
  yield { kind: "call", tool, callId, text, shell: line !== undefined, path: asText(input?.path) || undefined };
  if (/^(apply_patch|view_image|request_user_input)$/.test(tool) || line?.includes(PATCH)) held.hold(callId);
  if (tool === "spawn_agent") yield { kind: "subagent", text: asText(input?.message) };
  if (tool === "update_plan") yield todoList(input?.plan, "step");
}

function* outputEvents({ call_id, output }: Foreign, held: HeldRecords): Generator<Unplaced> {
  const callId = asText(call_id);
  const { text, failed } = unwrapped(contentText(output?.content ?? output));
  yield { kind: "output", callId, text, failed };
  const images = [...contentImages(output, callId)];
  yield* images;
  const called = held.take(callId);
  if (!called) return;
  const call = called.record.payload ?? called.record;
  const input = inputOf(call);
  if (call.name === "request_user_input") yield* prompts(notesIn(text));
  if (call.name === "view_image" && text.startsWith("attached")) yield { kind: "image", path: input.path, callId };
  if (!text.includes(APPLIED)) return;
  for (const edit of editsOfCall(input)) yield { ...edit, callId, offset: called.offset };
}

/** Earlier releases wrap an output in JSON, together with the exit code. */
function unwrapped(output: string): { text: string; failed: boolean } {
  const wrapper = output.startsWith('{"output":') ? parseObject(output) : undefined;
  if (wrapper?.metadata) return { text: asText(wrapper.output), failed: Boolean(wrapper.metadata.exit_code) };
  const failure =
    /^((Process exited with code|Exit code:) -?[1-9]|apply_patch verification failed|\w+ (command )?rejected)/m;
  return { text: output, failed: failure.test(output.slice(0, 200)) };
}

/** What the user wrote beside the choices that the model offered. */
function notesIn(output: string): string {
  const answers = Object.values<Foreign>(parseObject(output)?.answers ?? {}).flatMap((one) => asList(one?.answers));
  return answers.map(asText).filter((answer) => answer.startsWith(NOTE)).map((note) => note.slice(NOTE.length)).join(
    "\n",
  );
}

/** A patch names files from the folder in which its command runs. */
function editsOfCall(input: Foreign): Edit[] {
  const patch = commandLine(input) ?? asText(input?.input ?? input);
  const entered = /^\s*cd\s+(["']?)(.+?)\1\s*&&/.exec(patch)?.[2];
  const within = (folder: unknown, path: string) => asText(folder) && !looksAbsolute(path) ? `${folder}/${path}` : path;
  const locate = (path: string) => within(input?.workdir, within(entered, path));
  return patchEdits(patch).map((edit) => ({
    ...edit,
    path: locate(edit.path),
    renamedFrom: edit.renamedFrom && locate(edit.renamedFrom),
  }));
}

/** The changes of a patch as Codex made them, which says more than the call does. Not every release records it. */
export function* fileChanges(item: Foreign, held: HeldRecords): Generator<Edit> {
  const callId = asText(item.call_id ?? item.id);
  held.drop(callId);
  if ((item.status ?? "completed") !== "completed" || item.success === false) return;
  for (const [path, change] of Object.entries<Foreign>(item.changes)) {
    const content = recordedText(change.content);
    const target = asText(change.move_path);
    if (change.type === "add") yield { kind: "edit", path, callId, before: null, after: content };
    else if (change.type === "delete") yield { kind: "edit", path, callId, before: content, after: null };
    else {
      const replacements = diffReplacements(change.unified_diff) ?? [];
      yield { kind: "edit", path: target || path, renamedFrom: target ? path : undefined, callId, replacements };
    }
  }
}

/** What the user ran with `!`. */
export function userCommand(text: string): EventBody[] {
  const [, command, result] =
    /^<user_shell_command>\s*<command>\n([^]*?)\n<\/command>\s*<result>\n([^]*)<\/result>/.exec(text) ?? [];
  if (command === undefined) return [];
  return [{ kind: "call", tool: "shell", text: command, shell: true }, { kind: "output", ...unwrapped(result) }];
}
