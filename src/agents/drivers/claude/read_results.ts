// The results of tools, with the edits that they confirm and the words that the user typed into them.
import { asList, asText, type Foreign, isObject } from "../../../base/json.ts";
import type { Edit, EventBody, Replacement } from "../../contract/events.ts";
import { hunkTexts, recordedText, replacing } from "../../shared/edits.ts";
import { contentImages, contentText, prompts } from "../../shared/event_shapes.ts";
import type { HeldRecords, Unplaced } from "../../shared/read_records.ts";

const REFUSAL_NOTE = /^(?:The user doesn't want to|Permission for this tool use was denied)[^]*?the user said:\n([^]*)/;
const ADDED_ADVICE = /\n\nNote: The user's next message[^]*$/;

export function* resultEvents(block: Foreign, record: Foreign, held: HeldRecords): Generator<Unplaced> {
  const callId = asText(block.tool_use_id);
  const text = contentText(block.content);
  const failed = block.is_error === true;
  yield { kind: "output", callId, text, failed };
  yield* contentImages(block.content, callId);
  const called = held.take(callId);
  const { name, input } = asList(called?.record.message.content).find((use) => use?.id === callId) ?? {};
  // Subagents' transcripts, and the copies that early releases made on resuming, have no details.
  const details = isObject(record.toolUseResult) ? record.toolUseResult : {};
  if (/^(ExitPlanMode|exit_plan_mode)$/.test(name)) yield* plan(details.plan ?? input?.plan);
  if (failed) return yield* prompts(asText(record.userFeedback) || refusalNote(text));
  if (name === "AskUserQuestion") yield* prompts(ownAnswers(details));
  const edit = editOf(name, input ?? {}, details, text);
  if (edit) yield { ...edit, callId };
}

function plan(text: unknown): EventBody[] {
  return asText(text) ? [{ kind: "answer", text: asText(text) }] : [];
}

function refusalNote(text: string): string {
  return REFUSAL_NOTE.exec(text)?.[1].replace(ADDED_ADVICE, "") ?? "";
}

/** The answers and notes that the user wrote, without the choices that the model offered. */
function ownAnswers({ questions, answers, annotations }: Foreign): string {
  const labels = new Set(asList(questions).flatMap((one) => asList(one?.options)).map((option) => option?.label));
  const isChoice = (answer: string) => labels.has(answer) || answer.split(", ").every((part) => labels.has(part));
  const written = Object.values(answers ?? {}).map(asText).filter((answer) => !isChoice(answer));
  const notes = Object.values<Foreign>(annotations ?? {}).map((annotation) => asText(annotation?.notes));
  return [...new Set([...written, ...notes])].filter(Boolean).join("\n");
}

/** `details` outrank the call's input: the user may have changed the edit before allowing it. */
function editOf(tool: unknown, input: Foreign, details: Foreign, output: string): Edit | undefined {
  if (tool === "NotebookEdit") return notebookEdit(input, details);
  const isDescribed = details.type === "create" || "structuredPatch" in details || "originalFile" in details;
  const isEdit = isDescribed || /^(Write|Edit|MultiEdit)$/.test(asText(tool));
  const path = asText(details.filePath ?? input.file_path);
  if (!isEdit || !path) return undefined;
  const isNew = details.type === "create" || (tool === "Write" && output.startsWith("File created"));
  const before = isNew ? null : recordedText(details.originalFile ?? details.originalFileContents);
  const after = recordedText(details.content ?? input.content);
  if (after !== undefined && before !== undefined) return { kind: "edit", path, before, after };
  const replacements = exactReplacements(input, details) ?? patchReplacements(details.structuredPatch);
  // An edit of nothing makes the file.
  if (!before && replacements?.length === 1 && replacements[0].old === "" && !replacements[0].line) {
    return { kind: "edit", path, before: null, after: replacements[0].new };
  }
  return { kind: "edit", path, before, after, replacements };
}

function exactReplacements(input: Foreign, details: Foreign): Replacement[] | undefined {
  const everywhere = details.replaceAll ?? (input.replace_all || input.expected_replacements > 1);
  const one = replacing(details.oldString ?? input.old_string, details.newString ?? input.new_string, everywhere);
  const several = asList(details.edits ?? input.edits)
    .flatMap((edit) => replacing(edit?.old_string, edit?.new_string, edit?.replace_all));
  return one.length + several.length > 0 ? [...one, ...several] : undefined;
}

/** The last resort, since the patch is made for the screen: it has spaces in the place of leading tabs. */
function patchReplacements(hunks: unknown): Replacement[] | undefined {
  const replacements = asList(hunks).map(({ oldStart, lines }) => ({ ...hunkTexts(asList(lines)), line: oldStart }));
  return replacements.length > 0 ? replacements : undefined;
}

/** Early releases record only the cell's new source, which is no passage of the file. */
function notebookEdit(input: Foreign, details: Foreign): Edit | undefined {
  if (details.error) return undefined;
  const path = asText(details.notebook_path ?? input.notebook_path);
  return { kind: "edit", path, before: recordedText(details.original_file), after: recordedText(details.updated_file) };
}
