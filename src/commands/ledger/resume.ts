import { shellWord } from "../../base/text.ts";
import {
  checkResumable,
  foreignStoreOf,
  type Resumption,
  resumptionOf,
  sessionToResume,
} from "../../features/ledger/resume.ts";
import { lineOf } from "../../features/terminals/launch.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { type View, viewFor } from "../../frontends/cli/view.ts";
import { fromLedger } from "./query.ts";

export const resumeHere: Handler = async (invocation) => {
  const { args, terminal } = invocation;
  const id = args.has("handed-over")
    ? await (await import("../handover/common.ts")).handedOverSession(invocation)
    : args.one("session");
  const filter = {
    project: args.operands[0] ?? (id === undefined ? terminal.cwd : undefined),
    agent: args.one("agent"),
  };
  return await resume(
    invocation,
    await fromLedger(invocation, (ledger) => resumptionOf(ledger, sessionToResume(ledger, id, filter))),
  );
};

export function resumeLine({ platform }: Context, view: View, folder: string, command: readonly string[]): string {
  if (platform.name === "windows") return lineOf({ platform }, { folder, command: [...command] });
  return `cd ${view.word(folder)} && ${command.map(shellWord).join(" ")}`;
}

/** Runs the agent where a person is at the terminal, otherwise in a new window, and failing that gives the line. */
export async function resume(invocation: Invocation, resumption: Resumption): Promise<Output> {
  const { args, terminal } = invocation, { session } = resumption, { agent, id, folder, archived } = session;
  const context = await invocation.context(), command = checkResumable(resumption);
  const store = foreignStoreOf(context, session),
    warning = `It is in ${store}, where ${agent} does not look as this shell is set up.`;
  if (store) terminal.err(viewFor(terminal, context.home).render([warning]));
  if (archived) await session.listing.keeper.restore!(session.listing.session);
  const data = { agent, session: id, project: folder, command, restored: archived };
  const printed: Output = { data, text: (view) => [resumeLine(context, view, folder, command)] };
  if (args.has("print") || args.has("json")) return printed;
  if (!terminal.isInteractive) {
    const { openInTerminal } = await import("../../features/terminals/open.ts");
    const result = await openInTerminal(context, { folder, command });
    return result.opened ? { data, text: () => [`Resumed in ${result.terminal}.`] } : printed;
  }
  const { runAgent } = await import("../../frontends/cli/foreground.ts");
  return { data, text: () => [], exit: await runAgent(command, folder, terminal.env) };
}
