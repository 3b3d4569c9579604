// Calls of tools, their output, the edits that they make, and the words that the user typed into them.
import { asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { Edit, EventBody } from "../../contract/events.ts";
import { patchEdits, recordedText, replacing } from "../../shared/edits.ts";
import { contentImages, prompts, toolCall } from "../../shared/event_shapes.ts";
import type { HeldRecords, Unplaced } from "../../shared/read_records.ts";

export const SHELLS = /^(bash|powershell|local_shell)$/;
/** Tools whose result is read together with the call. */
const AWAITED = /^(create|edit|str_replace|insert|str_replace_editor|apply_patch|ask_user)$/;
const REFUSAL_NOTE = /^The user rejected this tool call\. User feedback: ([^]*)/;
const ANSWER = /^User responded:\s*([^]*)/;

export function* toolStart(
  { toolName, toolCallId, arguments: input }: Foreign,
  held: HeldRecords,
): Generator<EventBody> {
  yield toolCall(toolName, toolCallId, input, SHELLS);
  if (AWAITED.test(toolName)) held.hold(asText(toolCallId));
  if (toolName === "task") yield { kind: "subagent", text: asText(input?.description) };
}

export function* toolEnd(data: Foreign, held: HeldRecords): Generator<Unplaced> {
  const callId = asText(data.toolCallId);
  const text = asText(data.result?.content ?? data.error?.message);
  const exitCode = data.shellExecution?.exitCode ?? Number(/<exited with exit code (\d+)>$/.exec(text.slice(-40))?.[1]);
  yield { kind: "output", callId, text, failed: data.success === false || Boolean(exitCode) };
  const images = [...contentImages(data.result?.binaryResultsForLlm, callId)];
  yield* images.length === 0 && text.startsWith("Viewed image file") ? [{ kind: "image" as const, callId }] : images;
  const called = held.take(callId);
  if (data.success === false) return yield* prompts(REFUSAL_NOTE.exec(text)?.[1] ?? "");
  const { toolName, arguments: given } = called?.record.data ?? {};
  const input = typeof given === "string" ? parseObject(given) ?? given : given;
  if (toolName === "ask_user") return yield* ownAnswer(ANSWER.exec(text)?.[1] ?? "", input);
  const edits = editsOfCall(toolName, input ?? {});
  for (const edit of edits.length > 0 ? edits : asList(data.fileEdits).map(listedEdit)) {
    yield { ...edit, callId, offset: called?.offset };
  }
}

/** A form's answer comes in the same words whether it was chosen or written. */
function ownAnswer(answer: string, question: Foreign): EventBody[] {
  return JSON.stringify(question).includes(JSON.stringify(answer)) ? [] : prompts(answer);
}

/** The diffs that Copilot records are made for the screen, and end in a line that the file does not have. */
function editsOfCall(tool: unknown, input: Foreign): Edit[] {
  const path = asText(input.path);
  switch (tool === "str_replace_editor" ? input.command : tool) {
    case "apply_patch":
      return patchEdits(asText(input.input ?? input.patch ?? input));
    case "create":
      return [{ kind: "edit", path, before: null, after: recordedText(input.file_text) }];
    case "edit":
    case "str_replace":
      return [{ kind: "edit", path, replacements: replacing(input.old_str, input.new_str ?? "") }];
    case "insert": {
      const inserted = asText(input.new_str).replace(/\n?$/, "\n");
      return [{ kind: "edit", path, replacements: [{ old: "", new: inserted, line: Number(input.insert_line) + 1 }] }];
    }
    default:
      return [];
  }
}

function listedEdit({ path, kind }: Foreign): Edit {
  const before = kind === "create" ? null : undefined;
  return { kind: "edit", path: asText(path), before, after: kind === "delete" ? null : undefined };
}
