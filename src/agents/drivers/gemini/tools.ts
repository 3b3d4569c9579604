// Tool calls, results and token counts in the forms that Gemini CLI and its fork Qwen Code share.
import { asCount, asList, asText, type Foreign } from "../../../base/json.ts";
import { argumentText, contentText, type Happening, type Tokens } from "../../contract/events.ts";
import { todoList, toolCall } from "../../shared/event_shapes.ts";
import { diffReplacements } from "../../shared/edits.ts";

const SUBAGENT_TOOLS = /^(agent|task|invoke_agent|delegate_to_agent|codebase_investigator|generalist)$/;
/** Qwen records an empty earlier content for a new file, and says only in words that it is new. */
const CREATED = /^(Successfully created|Created new file)/;

export function* toolUse({ id, name, args }: Foreign): Generator<Happening> {
  const call = toolCall(name, id, args, /^run_shell_command$/, ["file_path", "absolute_path"]);
  yield call;
  if (SUBAGENT_TOOLS.test(name)) {
    yield { kind: "subagent", text: asText(args?.description ?? args?.prompt) || call.text };
  }
}

/** `parts` are what the model was sent, and `display` what the user saw. */
export function* toolResult(callId: unknown, status: unknown, parts: unknown, display: Foreign): Generator<Happening> {
  const responses = asList(parts).map((part) => argumentText(part?.functionResponse?.response)).filter(Boolean);
  const failed = status === "error" || status === "cancelled";
  yield { kind: "output", callId: asText(callId), text: responses.join("\n") || contentText(parts), failed };
  if (failed) return;
  if (typeof display?.fileDiff === "string") {
    const whole = (text: unknown) => typeof text === "string" && !display.truncatedForSession ? text : undefined;
    const isNew = display.isNewFile ?? (display.originalContent === null || CREATED.test(responses[0]));
    const before = isNew ? null : whole(display.originalContent);
    const path = asText(display.filePath ?? display.fileName);
    yield {
      kind: "edit",
      path,
      before,
      after: whole(display.newContent),
      replacements: diffReplacements(whole(display.fileDiff)),
    };
  }
  if (Array.isArray(display?.todos)) yield todoList(display.todos, "description", "content");
}

/** The prompt's count includes the cached tokens. */
export function tokensOf(prompt: unknown, cached: unknown, output: number): Tokens {
  return { input: asCount(asCount(prompt) - asCount(cached)), output, cacheRead: asCount(cached), cacheWrite: 0 };
}

/** The texts of a message's parts, without the model's thoughts. */
export function spokenParts(content: unknown): string[] {
  const parts = Array.isArray(content) ? content : [content];
  return parts.map((part) => typeof part === "string" ? part : part?.thought ? "" : asText(part?.text)).filter(Boolean);
}

/** What the user typed of these parts. The files that a prompt names with @ follow it. */
export function ownWords(parts: string[], injected: RegExp): string {
  const [typed] = parts.filter((part) => !injected.test(part)).join("\n").split(
    "\n--- Content from referenced files ---",
  );
  return typed.trimEnd();
}
