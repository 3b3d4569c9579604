import { programOf } from "../../agents/shared/abilities.ts";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { findProgram } from "../../base/programs.ts";
import { selfCommand } from "../../base/self.ts";
import { lineFor, type Shell } from "../../base/shells.ts";
import { AGENTS } from "../../agents/mod.ts";
import type { Context } from "../../projects/context.ts";
import { enabledAgents } from "../../projects/stores.ts";
import { launcherOf } from "./installation.ts";

/** The commands of the agents that are installed. A broken config must not break the start of every shell. */
export function agentCommands(context: Context): Map<string, string> {
  const agents = attempt(() => enabledAgents(context)) ?? AGENTS;
  const named = agents.map((agent): [string, string] => [agent.name, programOf(agent) ?? ""]);
  return new Map(named.filter(([, command]) => /^[\w-]+$/.test(command) && findProgram(command, context.env)));
}

/**
 * Each gives the lines that define `_aht_before` and wrap one command. Standard input reaches aht only when it is a
 * terminal, its output goes beside the agent's, and a function that the user has under an agent's name stays.
 */
const WRAPPERS: Record<Shell, { before(aht: string): string[]; wrap(name: string): string }> = {
  get zsh() {
    return this.bash;
  },
  bash: {
    before: (aht) => [
      "function _aht_before {",
      `  if [ -t 0 ]; then ${aht} >&2; else ${aht} >&2 </dev/null; fi || true`,
      "}",
    ],
    wrap: (name) =>
      `typeset -f ${name} >/dev/null || eval 'function ${name} { _aht_before || true; command ${name} "$@"; }'`,
  },
  fish: {
    before: (aht) => ["function _aht_before", `  if isatty stdin; ${aht} >&2; else; ${aht} >&2 </dev/null; end`, "end"],
    wrap: (name) => `functions -q ${name}; or function ${name}; _aht_before; command ${name} $argv; end`,
  },
  powershell: {
    before: (aht) => [
      "function global:_aht_before($piped) {",
      `  try { if ($piped) { $null | ${aht} } else { ${aht} } } catch { }`,
      "}",
    ],
    wrap: (name) =>
      `if (-not (Test-Path Function:${name})) { function global:${name} { ` +
      "_aht_before ($MyInvocation.ExpectingInput -or [Console]::IsInputRedirected); " +
      `$agent = @(Get-Command ${name} -CommandType Application, ExternalScript)[0]; ` +
      "if ($MyInvocation.ExpectingInput) { $input | & $agent @args } else { & $agent @args } } }",
  },
};

/** A script for a shell's start-up file, which has aht look at the folder before an installed agent does. */
export function shellInit(context: Context, shell: Shell): { commands: string[]; script: string[] } {
  const commands = [...new Set(agentCommands(context).values())], launcher = launcherOf(context);
  const args = ["hook", "--shell"], { before, wrap } = WRAPPERS[shell];
  const aht = lineFor(shell, stat(launcher) ? [launcher, ...args] : selfCommand(args));
  return { commands, script: [...before(aht), ...commands.map(wrap)] };
}
