import { BadUsage, Exit, Failure, messageOf } from "../../base/errors.ts";
import type { Answer } from "../../commands/contract/answer.ts";
import { code } from "../../commands/contract/blocks.ts";
import type { Spec } from "../../commands/contract/spec.ts";
import { runCommand } from "../../commands/runner/run.ts";
import { commandNamed, specGroups, specNamed } from "./catalog.ts";
import { closingLine, jsonOf } from "./closing.ts";
import { usageOf } from "./flags.ts";
import { TerminalFrontend } from "./frontend.ts";
import { commandHelp, fullHelp, shortHelp } from "./help.ts";
import { likelyLine } from "./near_misses.ts";
import { parseCommandLine } from "./parse.ts";
import type { Terminal } from "./terminal.ts";

const ALIASES: Record<string, string> = { "--version": "version", "-V": "version", "--help": "help", "-h": "help" };
const AFTER_STATUS = "aht search WORDS finds a session, aht window opens the app, and aht --help lists the commands.";

/** Runs one command line, and gives its exit code. With no command, it shows the status. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  const [typed, ...words] = args.every((word) => word === "--json") ? ["status", ...args] : args;
  const name = Object.hasOwn(ALIASES, typed) ? ALIASES[typed] : typed;
  const screen = new TerminalFrontend(terminal, specNamed);
  let spec: Spec | undefined;
  try {
    if (name === "help") return await showHelp(screen, helpFor(words));
    const command = commandNamed(name);
    spec = command.spec;
    const { given, request, json, help } = parseCommandLine(spec, words);
    if (help) return await showHelp(screen, commandHelp(spec));

    const quiet = given.quiet === true;
    const answer = await runCommand(screen.forRunner({ json, quiet }), command, given, request);
    if (json || (answer.jsonWhenPiped && !terminal.isTerminal)) screen.write(jsonText(jsonOf(answer)));
    else await showAnswer(screen, answer, { quiet, bare: args.length === 0 });
    return answer.exit;
  } catch (error) {
    report(screen, error, { name, words, spec });
    if (spec?.neverFails) return Exit.done;
    return error instanceof Failure ? error.exit : Exit.failed;
  }
}

function helpFor([topic]: string[]): string[] {
  if (topic === undefined) return shortHelp(specNamed);
  return topic === "--all" || topic === "-a" ? fullHelp(specGroups()) : commandHelp(specNamed(topic));
}

async function showHelp(screen: TerminalFrontend, lines: string[]): Promise<number> {
  await screen.show(code(lines.join("\n")));
  return Exit.done;
}

function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

async function showAnswer(
  screen: TerminalFrontend,
  answer: Answer,
  { quiet, bare }: { quiet: boolean; bare: boolean },
): Promise<void> {
  if (answer.raw !== undefined) return screen.write(answer.raw);
  await screen.show([
    answer.view(),
    !(quiet && answer.outcome === "done") && closingLine(answer),
    bare && AFTER_STATUS,
  ]);
}

function report(
  screen: TerminalFrontend,
  error: unknown,
  { name, words, spec }: { name: string; words: string[]; spec?: Spec },
): void {
  const likely = error instanceof Failure && likelyLine(name, words);
  const lines = [
    ...messageOf(error).split("\n"),
    ...likely ? [`Did you mean: ${likely}`] : [],
    ...spec && error instanceof BadUsage ? [`Usage: ${usageOf(spec)}`] : [],
  ];
  if (!(error instanceof Failure)) {
    screen.context?.log.write("error", `aht ${name}: ${error instanceof Error ? error.stack : lines[0]}`);
  }
  if (words.includes("--json")) screen.write(jsonText({ error: lines.join("\n") }));
  screen.say(`aht: ${lines[0]}`, ...lines.slice(1));
}
