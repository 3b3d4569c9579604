import { isAbsolute } from "node:path";
import { agentNamed, AGENTS, DEFAULT_AGENT } from "../../agents/mod.ts";
import { readHookCall, readHookSign } from "../../agents/shared/hook_input.ts";
import { stat } from "../../base/files.ts";
import { type Foreign, isObject } from "../../base/json.ts";
import { printable } from "../../base/text.ts";
import { realPath } from "../../base/typed_path.ts";
import { outputForModel } from "../../features/relay/at_start.ts";
import { startSession } from "../../features/setup/session_start.ts";
import { isInSteeredTerminal } from "../../features/terminals/presence.ts";
import { whereaboutsOf } from "../../projects/whereabouts.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { Terminal } from "../../frontends/cli/terminal.ts";

/** An agent writes its input at once. A caller that keeps the pipe open must not be waited for. */
const INPUT_WAIT_MS = 2000;

export const hook: Handler = async ({ args, terminal, context }) => {
  const fromShell = args.has("shell"), agent = args.one("agent") ?? DEFAULT_AGENT.name;
  const known = agentNamed(agent);
  const hookBegan = fromShell ? undefined : performance.now();
  const whereabouts = whereaboutsOf(terminal.env, terminal.cwd);
  const input = fromShell ? "" : await inputOf(terminal), sign = known && readHookSign(known, input);
  if (sign) await (await import("../../features/live/signs.ts")).recordSign(whereabouts, sign);
  const call = fromShell ? { folder: terminal.cwd, session: "", isNewWork: true } : readHookCall(AGENTS, input);
  const start = call && isAbsolute(call.folder) && stat(call.folder)?.isDirectory &&
    { ...call, folder: realPath(call.folder), agent, hookBegan, canAsk: fromShell && terminal.isInteractive };
  const { messages = [], forModel = [] } = start ? await startSession(whereabouts, start, context) : {};
  const lines = messages.map((message) => `aht: ${printable(message)}`);
  if (fromShell && lines.length > 0) terminal.err(`${lines.join("\n")}\n`);
  // Plain output would go to the model, and cost tokens.
  const shown = !fromShell && lines.length > 0 && known?.hooks?.showsMessages;
  const data: Foreign = shown ? { systemMessage: lines.join("\n") } : {};
  if (start && !fromShell) Object.assign(data, await outputForModel(whereabouts, agent, start, context, forModel));
  if (known && input && isInSteeredTerminal(terminal.env)) {
    const { atPrompt } = await import("../../features/workspace/at_prompt.ts");
    const more: Foreign = await atPrompt(whereabouts, { agent: known, input }, context);
    // A note for the model and a session's name share one field.
    for (const [key, value] of Object.entries(more)) {
      data[key] = isObject(value) ? { ...data[key], ...value } : value;
    }
  }
  return { data, text: () => [], raw: Object.keys(data).length > 0 ? `${JSON.stringify(data)}\n` : "" };
};

async function inputOf(terminal: Terminal): Promise<string> {
  const late = Promise.withResolvers<string>(), timer = setTimeout(() => late.resolve(""), INPUT_WAIT_MS);
  try {
    return await Promise.race([terminal.input(), late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
