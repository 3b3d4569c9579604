// Runs at every start of every agent, so it loads the rest only when there is something to tell.
import { join } from "node:path";
import { agentNamed } from "../../agents/mod.ts";
import type { HookCall } from "../../agents/shared/hook_input.ts";
import { messageOf } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import type { Json } from "../../base/json.ts";
import type { Context } from "../../projects/context.ts";
import type { Whereabouts } from "../../projects/whereabouts.ts";
import { takeNote } from "./waiting_note.ts";

/** What a start hook adds to its output for the model: `news`, and more only if the user has asked for it. */
export async function outputForModel(
  whereabouts: Whereabouts,
  agent: string,
  call: HookCall,
  makeContext: () => Promise<Context>,
  news: readonly string[] = [],
): Promise<Record<string, Json>> {
  const form = agentNamed(agent)?.hooks?.addContext;
  const output = (...more: (string | false | undefined)[]) => {
    const text = [...news, ...more].filter(Boolean).join("\n\n");
    return form && text ? form(text) : {};
  };
  if (!form || !call.isNewWork || call.isResumed) return output();
  try {
    const mayInform = readText(join(whereabouts.dataFolder, "config.json"))?.includes("informed_sessions");
    const text = takeNote(whereabouts, agent, call.folder) ??
      (mayInform && await (await import("./informed.ts")).whereItStopped(await makeContext(), call));
    return output(text);
  } catch (error) {
    (await makeContext()).log.write("error", `hook: ${messageOf(error)}`);
    return output();
  }
}
