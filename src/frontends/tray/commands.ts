// The tray's calls of aht's commands, and their replies in words.
import { messageOf } from "../../base/errors.ts";
import { findCommand } from "../../commands/catalog.ts";
import type { Context } from "../../projects/context.ts";
import { OUTCOME_NAMES } from "../calls/outcomes.ts";
import type { Invocation, Manner, Reply } from "../calls/protocol.ts";
import { Runner } from "../calls/runner.ts";
import { commandLineOf } from "../text/command_line.ts";
import { draw } from "../text/draw.ts";

/** Each call has a worker of its own, since the tray runs for weeks and must stay small. Throws Failure. */
export function call<Data>(
  { env, home }: Context,
  invocation: Invocation<Data>,
  manner?: Manner,
): Promise<Reply<Data>> {
  return new Runner({ frontend: "tray", env, home }, 0).call(invocation, manner);
}

/** What the user has to be told of how a command ended. One that went well needs no word. */
export async function troubleWith(context: Context, reply: Reply): Promise<string | undefined> {
  const { outcome } = reply;
  if (!outcome || outcome === "done" || outcome === "nothing to do") return;
  return `${OUTCOME_NAMES[outcome]}. ${await textOf(context, reply)}`.trim();
}

/** What a terminal would show for a command, or its error. */
export function outputOf(context: Context, invocation: Invocation): Promise<string> {
  return call(context, invocation).then((reply) => textOf(context, reply), (error) => `${messageOf(error)}\n`);
}

async function textOf({ home }: Context, { raw, blocks }: Reply): Promise<string> {
  return raw ?? await draw(blocks, {
    home,
    colour: false,
    commandLine: (step) => commandLineOf(findCommand(step.command)!.spec, step, home),
  });
}
