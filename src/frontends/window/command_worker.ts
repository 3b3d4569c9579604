// Runs the window's command lines through the handlers of the terminal, so that both do and say the same.
import type { FileFacts } from "../../base/file_facts.ts";
import { createFullContext } from "../../features/archive/full_context.ts";
import type { Answer, CommandCall } from "./protocol.ts";
import { answerCalls } from "./workers.ts";
import { Arguments } from "../cli/arguments.ts";
import { COMMAND_GROUPS } from "../cli/table.ts";
import type { Terminal } from "../cli/terminal.ts";
import { View } from "../cli/view.ts";
import { draw } from "../cli/draw.ts";
import { parseCommandLine } from "../cli/parse.ts";
import { findCommand } from "../../commands/catalog.ts";
import { runCommand } from "../../commands/runner/run.ts";

const facts = new Map<string, FileFacts>();

answerCalls(async ({ words: [name, ...words], env }: CommandCall, report): Promise<Answer> => {
  const command = COMMAND_GROUPS.flatMap(({ commands }) => commands).find((command) => command.name === name)!;
  const context = Object.assign(createFullContext(env, env.HOME ?? env.USERPROFILE ?? "/"), { facts });
  const view = new View(context.home, true);
  let printed = "";
  const terminal: Terminal = {
    env,
    cwd: context.cwd,
    isTerminal: true,
    isInteractive: false,
    out: (text) => void (printed += text),
    err(text) {
      if (!text.startsWith("\r")) return void (printed += text);
      const [, what, percent] = /\[K(.*) \S+ (\d+)%$/.exec(text) ?? [];
      if (what) report({ what, percent: Number(percent) });
    },
    input: () => Promise.resolve(""),
  };
  const ported = findCommand(name);
  if (ported) {
    const { given, request } = parseCommandLine(ported.spec, words);
    const frontend = { name: "window" as const, env, cwd: context.cwd, loadContext: () => Promise.resolve(context) };
    const answer = await runCommand(frontend, ported, given, request);
    const text = await draw(answer.view(), { home: context.home, colour: true, commandLine: () => "" });
    return { data: answer.data, text, raw: answer.raw, exit: answer.exit };
  }
  const args = new Arguments(command, words), handler = await command.load();
  const output = await handler({ args, terminal, groups: COMMAND_GROUPS, context: () => Promise.resolve(context) });
  const text = args.has("json") ? "" : printed + view.render(output.raw?.split("\n") ?? output.text(view));
  return { data: output.data, text, raw: output.raw, exit: output.exit ?? 0 };
});
