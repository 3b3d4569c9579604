import { type Shell, wordFor } from "../../../base/shells.ts";
import { code } from "../../../commands/contract/blocks.ts";
import { type Field, flagName } from "../../../commands/contract/fields.ts";
import type { Spec } from "../../../commands/contract/spec.ts";
import { lightQuery, type Query } from "../../../commands/contract/work.ts";
import { COMMON_FLAGS, listedFlags } from "../flags.ts";
import type { SpecGroup } from "../help.ts";
import { completions } from "./specs.ts";

type WordList = [key: string, words: readonly string[]];

const SCRIPTS: Record<Shell, (specs: readonly Spec[]) => string[]> = { bash, zsh, fish, powershell };

export function completionsOf(groups: SpecGroup[]): Query<typeof completions, { shell: Shell; script: string }> {
  const specs = groups.flatMap(({ specs }) => specs);
  return lightQuery(completions, ({ input: { shell } }) => {
    const script = `${SCRIPTS[shell]([helpSpec(specs), ...specs]).join("\n")}\n`;
    return { data: { shell, script }, raw: script, view: () => code(script) };
  });
}

/** The command line answers `help` itself, so the catalog has no spec for it. */
function helpSpec(specs: readonly Spec[]): Spec {
  return {
    name: "help",
    summary: "List the commands, or explain one",
    operands: { command: { kind: "text", help: "The command to explain", choices: specs.map(({ name }) => name) } },
    flags: { all: { kind: "flag", help: "List every command" } },
  };
}

function flagsOf(spec: Spec): [flag: string, field: Field][] {
  const fields = spec.name === "help" ? listedFlags(spec) : { ...listedFlags(spec), ...COMMON_FLAGS };
  return Object.entries(fields).map(([key, field]) => [flagName(key), field]);
}

function firstChoices({ operands = {} }: Spec): readonly string[] | undefined {
  return Object.values(operands)[0]?.choices;
}

function namesOf(specs: readonly Spec[]): string {
  return specs.map(({ name }) => name).join(" ");
}

/** What can come next: by `COMMAND PREVIOUS-WORD` for a set of values, and by `COMMAND -` for flags. */
function wordLists(spec: Spec): WordList[] {
  const lists: WordList[] = [
    [`${spec.name} -`, flagsOf(spec).map(([flag]) => flag)],
    [`${spec.name} ${spec.name}`, firstChoices(spec) ?? []],
    ...flagsOf(spec).map(([flag, { choices = [] }]): WordList => [`${spec.name} ${flag}`, choices]),
  ];
  return lists.filter(([, words]) => words.length > 0);
}

function cases(specs: readonly Spec[]): string[] {
  return specs.flatMap(wordLists).map(([key, words]) => `    '${key}') offered=${wordFor("bash", words.join(" "))} ;;`);
}

function bash(specs: readonly Spec[]): string[] {
  return [
    "_aht() {",
    "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} offered=",
    "  [[ $word == -* ]] && before=-",
    '  case "${COMP_WORDS[1]} $before" in',
    ...cases(specs),
    "  esac",
    `  ((COMP_CWORD == 1)) && offered='${namesOf(specs)}'`,
    '  COMPREPLY=($(compgen -W "$offered" -- "$word"))',
    "}",
    "complete -o default -F _aht aht",
  ];
}

function zsh(specs: readonly Spec[]): string[] {
  return [
    "#compdef aht",
    "_aht() {",
    "  local before=$words[CURRENT-1] offered=",
    "  local -a described=(",
    ...specs.map(({ name, summary }) => `    ${wordFor("zsh", `${name}:${summary}`)}`),
    "  )",
    "  if ((CURRENT == 2)); then _describe command described; return; fi",
    "  [[ $PREFIX == -* ]] && before=-",
    '  case "$words[2] $before" in',
    ...cases(specs),
    "  esac",
    "  if [[ -n $offered ]]; then compadd -- ${=offered}; else _files; fi",
    "}",
    "if [[ $funcstack[1] == _aht ]]; then _aht; else",
    "  (($+functions[compdef])) || { autoload -Uz compinit && compinit -i; }",
    "  compdef _aht aht",
    "fi",
  ];
}

function fish(specs: readonly Spec[]): string[] {
  const word = (text: string) => wordFor("fish", text);
  const values = (choices?: readonly string[]) => choices ? ` -f -a ${word(choices.join(" "))}` : "";
  return specs.flatMap((spec) => {
    const within = `complete -c aht -n '__fish_seen_subcommand_from ${spec.name}'`;
    const flags = flagsOf(spec).map(([flag, { help, kind, choices }]) => {
      const needsValue = kind !== "flag" && kind !== "flag or text";
      return `${within} -l ${flag.slice(2)}${needsValue ? " -r" : ""}${values(choices)} -d ${word(help)}`;
    });
    return [
      `complete -c aht -f -n __fish_use_subcommand -a ${spec.name} -d ${word(spec.summary)}`,
      ...firstChoices(spec) ? [within + values(firstChoices(spec))] : [],
      ...flags,
    ];
  });
}

function powershell(specs: readonly Spec[]): string[] {
  return [
    "Register-ArgumentCompleter -Native -CommandName aht -ScriptBlock {",
    "  param($word, $line, $cursor)",
    "  $lists = @{",
    ...specs.flatMap(wordLists).map(([key, words]) => `    '${key}' = ${wordFor("powershell", words.join(" "))}`),
    "  }",
    '  $typed = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })',
    "  $before = if ($word -like '-*') { '-' } else { $typed[-1] }",
    `  $offered = if ($typed.Count -eq 1) { '${namesOf(specs)}' }`,
    '  else { $lists["$($typed[1]) $before"] }',
    "  \"$offered\".Split(' ') | Where-Object { $_ -and $_.StartsWith($word) }",
    "}",
  ];
}
