import { AGENTS } from "../../agents/mod.ts";
import { programOf } from "../../agents/shared/abilities.ts";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { findProgram } from "../../base/programs.ts";
import { selfCommand } from "../../base/self.ts";
import { type Shell, wordFor } from "../../base/shells.ts";
import type { Context } from "../../projects/context.ts";
import { enabledAgents } from "../../projects/stores.ts";
import { launcherOf } from "./installation.ts";

const BEFORE = "hook --shell";
const AFTER = "hook --ended";

/** The command of each agent that aht looks after. A broken config must not break the start of every shell. */
function allCommands(context: Context): [agent: string, command: string][] {
  const agents = attempt(() => enabledAgents(context)) ?? AGENTS;
  const named = agents.map((agent): [string, string] => [agent.name, programOf(agent) ?? ""]);
  return named.filter(([, command]) => /^[\w-]+$/.test(command));
}

/** The commands of the agents that are installed, by agent. */
export function agentCommands(context: Context): Map<string, string> {
  const commands = allCommands(context);
  return new Map(commands.filter(([, command]) => findProgram(command, context.env)));
}

/** A path as one word of a shell. One in the home folder goes through `$HOME`, so that it holds under any user name. */
export function pathWord({ home, platform }: Context, shell: Shell, path: string): string {
  const rest = platform.spelling.contains(home, path) ? path.slice(home.length) : "";
  return /^[\w./\\-]+$/.test(rest) ? `"$HOME${rest.replaceAll("\\", "/")}"` : wordFor(shell, path);
}

/**
 * The functions in one shell's language. Standard input reaches aht only when it is a terminal, its output goes beside
 * the agent's, and a function that the user has under an agent's name stays.
 */
interface Dialect {
  /** Defines `_aht_before` and the silent `_aht_after`. They run the command `aht` if `program` is still there. */
  helpers(program: string, aht: string): string[];
  wrap(command: string): string;
  /** The same, if the command exists when the shell starts. */
  wrapIfFound(command: string): string;
}

const BOURNE: Dialect = {
  helpers: (program, aht) => [
    "function _aht_before {",
    `  [ -x ${program} ] || return 0`,
    `  if [ -t 0 ]; then ${aht} ${BEFORE} >&2; else ${aht} ${BEFORE} >&2 </dev/null; fi || true`,
    "}",
    "function _aht_after {",
    `  [ -x ${program} ] || return 0`,
    `  ${aht} ${AFTER} >/dev/null 2>&1 </dev/null || true`,
    "}",
    "function _aht_run {",
    "  _aht_before",
    '  "$@"',
    '  set -- "$?"',
    "  _aht_after",
    '  return "$1"',
    "}",
    "function _aht_wrap {",
    // Claude Code copies a shell's functions into its own, except those whose name begins with an underscore.
    '  typeset -f "$1" >/dev/null ||',
    '    eval "function $1 { if typeset -f _aht_before >/dev/null; then _aht_before; fi; command $1 \\"\\$@\\"',
    '      set -- \\$?; if typeset -f _aht_after >/dev/null; then _aht_after; fi; return \\$1; }"',
    // An alias that names the program by its path passes a function by.
    '  alias "$1" >/dev/null 2>&1 || return 0',
    '  set -- "$1" "$(alias "$1")"',
    '  case "${2#*=}" in',
    "    /* | \\'[/~$]* | \\'\\\"[/$]*) eval \"alias $1='_aht_run '${2#*=}\" ;;",
    "  esac",
    "}",
  ],
  wrap: (command) => `_aht_wrap ${command}`,
  wrapIfFound: (command) => `if command -v ${command} >/dev/null; then _aht_wrap ${command}; fi`,
};

const FISH: Dialect = {
  helpers: (program, aht) => [
    "function _aht_before",
    `  test -x ${program}; or return 0`,
    `  if isatty stdin; ${aht} ${BEFORE} >&2; else; ${aht} ${BEFORE} >&2 </dev/null; end`,
    "end",
    "function _aht_after",
    `  test -x ${program}; or return 0`,
    `  ${aht} ${AFTER} >/dev/null 2>&1 </dev/null`,
    "end",
  ],
  wrap: (command) =>
    `functions -q ${command}; or function ${command}; _aht_before; command ${command} $argv; ` +
    "set -l code $status; _aht_after; return $code; end",
  wrapIfFound: (command) => `if command -q ${command}; ${FISH.wrap(command)}; end`,
};

const POWERSHELL: Dialect = {
  helpers: (_, aht) => [
    "function global:_aht_before($piped) {",
    `  try { if ($piped) { $null | & ${aht} ${BEFORE} } else { & ${aht} ${BEFORE} } } catch { }`,
    "}",
    "function global:_aht_after {",
    "  $code = $global:LASTEXITCODE",
    `  try { $null | & ${aht} ${AFTER} *> $null } catch { }`,
    "  $global:LASTEXITCODE = $code",
    "}",
    // Get-Command loads every module to look for a name that is missing.
    "function global:_aht_found($name) {",
    "  foreach ($folder in $env:PATH.Split([IO.Path]::PathSeparator)) {",
    "    foreach ($ending in '', '.exe', '.cmd') { if ([IO.File]::Exists(\"$folder/$name$ending\")) { return $true } }",
    "  }",
    "}",
  ],
  wrap: (command) =>
    `if (-not (Test-Path Function:${command})) { function global:${command} { ` +
    "_aht_before ($MyInvocation.ExpectingInput -or [Console]::IsInputRedirected); " +
    `$agent = @(Get-Command ${command} -CommandType Application, ExternalScript)[0]; ` +
    "if ($MyInvocation.ExpectingInput) { $input | & $agent @args } else { & $agent @args }; _aht_after } }",
  wrapIfFound: (command) => `if (_aht_found ${command}) { ${POWERSHELL.wrap(command)} }`,
};

const DIALECTS: Record<Shell, Dialect> = { bash: BOURNE, zsh: BOURNE, fish: FISH, powershell: POWERSHELL };

function launcherCall(context: Context, shell: Shell): string[] {
  const launcher = pathWord(context, shell, launcherOf(context));
  return DIALECTS[shell].helpers(launcher, launcher);
}

function ownCall(shell: Shell): string[] {
  const words = selfCommand([]).map((word) => wordFor(shell, word));
  return DIALECTS[shell].helpers(words[0], words.join(" "));
}

/** A script to evaluate at a shell's start, which has aht look at the folder before an installed agent does. */
export function shellInit(context: Context, shell: Shell): { commands: string[]; script: string[] } {
  const commands = [...new Set(agentCommands(context).values())];
  const helpers = stat(launcherOf(context)) ? launcherCall(context, shell) : ownCall(shell);
  return { commands, script: [...helpers, ...commands.map(DIALECTS[shell].wrap)] };
}

/**
 * The same as a script to keep. It also covers agents that are installed later. Those that are here now are wrapped
 * without a look at the PATH, which a login file may extend only after it has read this.
 */
export function lastingScript(context: Context, shell: Shell): string[] {
  const { wrap, wrapIfFound } = DIALECTS[shell];
  const commands = new Set(allCommands(context).map(([, command]) => command));
  const wrappers = [...commands].map((command) => (findProgram(command, context.env) ? wrap : wrapIfFound)(command));
  return [...launcherCall(context, shell), ...wrappers];
}
