import { agentNamed } from "../../agents/mod.ts";
import { attempt } from "../../base/errors.ts";
import { readText, stat } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { commandsFor, type HookStatus, isAhtHook } from "./hook_files.ts";
import { launcherOf } from "./installation.ts";

/** What the shells and TOML add to a path when they quote it. */
const QUOTING = /["'\\‘’‚‛]/g;
const ABSOLUTE_PROGRAM = /(?:^|^& |^command = )((?:[a-z]:)?\/.*?) hook\b/im;
const ANY_LAUNCHER = /\/\.aht\/bin\/aht(\.cmd)?$/;

/** Why an agent does not call this aht, in words that go before "for" and its name. They hold no path. */
export function hookProblem(context: Context, { agent, file, installed, superseded }: HookStatus): string | undefined {
  if (superseded) return "an earlier aht's hook is still set";
  if (!installed) return "none";
  const others = programsIn(agent, file).filter((program) => !isLauncher(context, program));
  // The launcher of the home folder that this one was moved or copied from.
  if (others.some((program) => ANY_LAUNCHER.test(program))) return "another aht's hook is set";
  if (others.some((program) => !attempt(() => stat(program)))) return "a hook whose program is gone is set";
}

/** The programs that a file's start hooks name by an absolute path, without any quotes. */
function programsIn(agent: string, path: string): string[] {
  const facts = agentNamed(agent)!.hooks!;
  const commands = commandsFor({ facts, path }, attempt(() => readText(path)) ?? "", facts.events.start);
  return commands.filter(isAhtHook).flatMap((line) => ABSOLUTE_PROGRAM.exec(line.replace(QUOTING, ""))?.[1] ?? []);
}

function isLauncher(context: Context, program: string): boolean {
  const { name, spelling } = context.platform;
  const launcher = name === "windows" ? launcherOf(context).replaceAll("\\", "/") : launcherOf(context);
  return spelling.same(program, launcher.replace(QUOTING, ""));
}
