import { isAbsolute } from "node:path";
import { agentNamed, AGENTS, DEFAULT_AGENT } from "../../agents/mod.ts";
import { type HookCall, readHookCall, readHookSign } from "../../agents/shared/hook_input.ts";
import { stat } from "../../base/files.ts";
import { type Foreign, isObject, type Json } from "../../base/json.ts";
import { printable } from "../../base/text.ts";
import { realPath } from "../../base/typed_path.ts";
import type { Start } from "../../features/setup/agent_start.ts";
import { startSession } from "../../features/setup/session_start.ts";
import { outputForModel } from "../../features/switching/at_start.ts";
import { isInSteeredTerminal } from "../../features/terminals/presence.ts";
import { whereaboutsOf } from "../../projects/whereabouts.ts";
import type { TerminalAccess } from "../contract/frontend.ts";
import { type LightCall, lightQuery } from "../contract/work.ts";
import { hook } from "./specs.ts";

/** An agent writes its input at once. A caller that keeps the pipe open must not be waited for. */
const INPUT_WAIT_MS = 2000;

/** What the agent reads from its hook's standard output. */
type HookOutput = Record<string, Json>;

export const answerHook = lightQuery(hook, async (call) => {
  const answerStart = call.input.shell ? answerShell : answerAgent;
  const data = await (call.input.ended ? answerExit(call) : answerStart(call));
  return { data, view: () => [], raw: Object.keys(data).length > 0 ? `${JSON.stringify(data)}\n` : "" };
});

async function answerExit({ cwd, loadContext }: LightCall<typeof hook>): Promise<HookOutput> {
  const { takeEndCheckpoint } = await import("../../features/checkpoint/at_end.ts");
  await takeEndCheckpoint(await loadContext(), realPath(cwd));
  return {};
}

async function answerShell({ env, cwd, input, terminal, loadContext }: LightCall<typeof hook>): Promise<HookOutput> {
  const caller = { agent: input.agent ?? DEFAULT_AGENT.name, canAsk: terminal!.prompts !== undefined };
  const start = startOf({ folder: cwd, session: "", isNewWork: true }, caller);
  if (!start) return {};
  const { messages } = await startSession(whereaboutsOf(env, cwd), start, loadContext);
  for (const message of messages) terminal!.say(`aht: ${message}`);
  return {};
}

async function answerAgent({ env, cwd, input, terminal, loadContext }: LightCall<typeof hook>): Promise<HookOutput> {
  const hookBegan = performance.now();
  const name = input.agent ?? DEFAULT_AGENT.name;
  const agent = agentNamed(name);
  const whereabouts = whereaboutsOf(env, cwd);
  const text = await inputOf(terminal!);
  const sign = agent && readHookSign(agent, text);
  if (sign) await (await import("../../features/live/signs.ts")).recordSign(whereabouts, sign);

  const output: HookOutput = {};
  const start = startOf(readHookCall(AGENTS, text), { agent: name, hookBegan, canAsk: false });
  if (start) {
    const { messages, forModel } = await startSession(whereabouts, start, loadContext);
    // Plain output would go to the model, and cost tokens.
    if (messages.length > 0 && agent?.hooks?.showsMessages) {
      output.systemMessage = messages.map((message) => `aht: ${printable(message)}`).join("\n");
    }
    Object.assign(output, await outputForModel(whereabouts, name, start, loadContext, forModel));
  }
  if (agent && text && isInSteeredTerminal(env)) {
    const { atPrompt } = await import("../../features/workspace/at_prompt.ts");
    mergeInto(output, await atPrompt(whereabouts, { agent, input: text }, loadContext));
  }
  return output;
}

/** Undefined unless the call names a folder that exists. */
function startOf(call: HookCall | undefined, caller: Omit<Start, keyof HookCall>): Start | undefined {
  if (!call || !isAbsolute(call.folder) || !stat(call.folder)?.isDirectory) return undefined;
  return { ...call, ...caller, folder: realPath(call.folder) };
}

/** A note for the model and a session's name share one field. */
function mergeInto(output: Foreign, more: Foreign): void {
  for (const [key, value] of Object.entries(more)) {
    output[key] = isObject(value) ? { ...output[key], ...value } : value;
  }
}

async function inputOf(terminal: TerminalAccess): Promise<string> {
  const late = Promise.withResolvers<string>();
  const timer = setTimeout(() => late.resolve(""), INPUT_WAIT_MS);
  try {
    return await Promise.race([terminal.input(), late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
