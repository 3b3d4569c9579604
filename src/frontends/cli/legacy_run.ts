import { BadInput, Exit, Failure, messageOf } from "../../base/errors.ts";
import { didYouMean } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { Arguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { commandHelp } from "./legacy_help.ts";
import { COMMAND_GROUPS } from "./table.ts";
import type { Terminal } from "./terminal.ts";
import { viewFor } from "./view.ts";

const ALIASES: Record<string, string> = { "--version": "version", "-V": "version", "--help": "help", "-h": "help" };

/** Runs one command line, and gives its exit code. */
export async function run([typed = "help", ...words]: readonly string[], terminal: Terminal): Promise<number> {
  let context: Context | undefined, command: Command | undefined;
  const view = () => viewFor(terminal, context?.home);
  const print = (lines: string[]) => (terminal.out(view().render(lines)), Exit.done);
  try {
    const name = Object.hasOwn(ALIASES, typed) ? ALIASES[typed] : typed;
    command = commandNamed(name);
    const args = new Arguments(command, words);
    if (args.has("help")) return print(commandHelp(command));

    const output = await (await command.load())({
      args,
      terminal,
      groups: COMMAND_GROUPS,
      context: async () => context ??= await (await import("./context.ts")).contextFor(terminal),
    });
    const json = args.has("json") || (output.jsonWhenPiped && !terminal.isTerminal);
    if (json) terminal.out(`${JSON.stringify(output.data, null, 2)}\n`);
    else if (output.raw !== undefined) terminal.out(output.raw);
    else print(output.text(view()));
    return output.exit ?? Exit.done;
  } catch (error) {
    if (error instanceof Failure) throw error;
    const message = messageOf(error), expected = error instanceof Failure;
    if (!expected) context?.log.write("error", `aht ${typed}: ${error instanceof Error ? error.stack : message}`);
    if (words.includes("--json")) terminal.out(`${JSON.stringify({ error: message }, null, 2)}\n`);
    terminal.err(view().render(`aht: ${message}`.split("\n")));
    return command?.neverFails ? Exit.done : expected ? error.exit : Exit.failed;
  }
}

function commandNamed(name: string): Command {
  const commands = COMMAND_GROUPS.flatMap((group) => group.commands),
    command = commands.find((command) => command.name === name);
  if (command) return command;
  throw new BadInput(
    `There is no command ${name}.${didYouMean(name, commands.map(({ name }) => name))} aht help lists them.`,
  );
}
