import { BadInput } from "../../base/errors.ts";
import { COMMAND_GROUPS } from "../../commands/catalog.ts";
import type { Command } from "../../commands/contract/command.ts";
import { isOpenTo, type Spec } from "../../commands/contract/spec.ts";
import { frontendCommands, integrationCommands } from "./commands/mod.ts";
import { hintForName } from "./near_misses.ts";
import type { SpecGroup } from "./help.ts";

const GROUPS = [...COMMAND_GROUPS, frontendCommands, integrationCommands(specGroups)].map(({ title, commands }) => ({
  title,
  commands: (commands as readonly Command[]).filter(({ spec }) => isOpenTo(spec, "terminal")),
}));

/** Everything that a command line can run, in the order of `aht help --all`. */
export function specGroups(): SpecGroup[] {
  return GROUPS.map(({ title, commands }) => ({ title, specs: commands.map(({ spec }) => spec) }));
}

/** Throws BadInput. */
export function commandNamed(name: string): Command {
  const commands = GROUPS.flatMap(({ commands }) => commands);
  const command = commands.find(({ spec }) => spec.name === name);
  if (command) return command;
  const hint = hintForName(name, commands.map(({ spec }) => spec.name));
  throw new BadInput(`There is no command ${name}.${hint} aht help --all lists them.`);
}

/** Throws BadInput. */
export function specNamed(name: string): Spec {
  return commandNamed(name).spec;
}
