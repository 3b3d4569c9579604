import { type Shell, wordFor } from "../../base/shells.ts";
import type { Command, Flag, Handler } from "../../frontends/cli/command.ts";
import { COMMON_FLAGS } from "../../frontends/cli/legacy_help.ts";

const flagsOf = ({ flags }: Command): [string, Flag][] => Object.entries({ ...flags, ...COMMON_FLAGS });

/** What can come next, by `COMMAND PREVIOUS-WORD` for a set of values, and by `COMMAND -` for flags. */
function wordLists(commands: readonly Command[]): [key: string, words: readonly string[]][] {
  const names = commands.map(({ name }) => name);
  return [
    ["help help", names],
    ...commands.flatMap((command): [string, readonly string[]][] => [
      [`${command.name} -`, flagsOf(command).map(([name]) => `--${name}`)],
      [`${command.name} ${command.name}`, command.choices ?? []],
      ...flagsOf(command).map(([name, { choices = [] }]): [string, readonly string[]] => [
        `${command.name} --${name}`,
        choices,
      ]),
    ]).filter(([, words]) => words.length > 0),
  ];
}

const cases = (commands: readonly Command[]): string[] =>
  wordLists(commands).map(([key, words]) => `    '${key}') offered=${wordFor("bash", words.join(" "))} ;;`);

const SCRIPTS: Record<Shell, (commands: readonly Command[]) => string[]> = {
  bash: (commands) => [
    "_aht() {",
    "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} offered=",
    "  [[ $word == -* ]] && before=-",
    '  case "${COMP_WORDS[1]} $before" in',
    ...cases(commands),
    "  esac",
    `  ((COMP_CWORD == 1)) && offered='help ${commands.map(({ name }) => name).join(" ")}'`,
    '  COMPREPLY=($(compgen -W "$offered" -- "$word"))',
    "}",
    "complete -o default -F _aht aht",
  ],
  zsh: (commands) => [
    "#compdef aht",
    "_aht() {",
    "  local before=$words[CURRENT-1] offered=",
    "  local -a described=(",
    ...commands.map(({ name, summary }) => `    ${wordFor("zsh", `${name}:${summary}`)}`),
    "  )",
    "  if ((CURRENT == 2)); then _describe command described; return; fi",
    "  [[ $PREFIX == -* ]] && before=-",
    '  case "$words[2] $before" in',
    ...cases(commands),
    "  esac",
    "  if [[ -n $offered ]]; then compadd -- ${=offered}; else _files; fi",
    "}",
    "if [[ $funcstack[1] == _aht ]]; then _aht; else",
    "  (($+functions[compdef])) || { autoload -Uz compinit && compinit -i; }",
    "  compdef _aht aht",
    "fi",
  ],
  fish: (commands) =>
    commands.flatMap((command) => {
      const word = (text: string) => wordFor("fish", text);
      const within = `complete -c aht -n '__fish_seen_subcommand_from ${command.name}'`;
      const values = (choices?: readonly string[]) => choices ? ` -f -a ${word(choices.join(" "))}` : "";
      return [
        `complete -c aht -f -n __fish_use_subcommand -a ${command.name} -d ${word(command.summary)}`,
        ...command.choices ? [within + values(command.choices)] : [],
        ...flagsOf(command).map(([name, { help, value, choices }]) =>
          `${within} -l ${name}${value ? " -r" : ""}${values(choices)} -d ${word(help)}`
        ),
      ];
    }),
  powershell: (commands) => [
    "Register-ArgumentCompleter -Native -CommandName aht -ScriptBlock {",
    "  param($word, $line, $cursor)",
    "  $lists = @{",
    ...wordLists(commands).map(([key, words]) => `    '${key}' = ${wordFor("powershell", words.join(" "))}`),
    "  }",
    '  $typed = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })',
    "  $before = if ($word -like '-*') { '-' } else { $typed[-1] }",
    `  $offered = if ($typed.Count -eq 1) { 'help ${commands.map(({ name }) => name).join(" ")}' }`,
    '  else { $lists["$($typed[1]) $before"] }',
    "  \"$offered\".Split(' ') | Where-Object { $_ -and $_.StartsWith($word) }",
    "}",
  ],
};

export const completions: Handler = ({ args, groups }) => {
  const shell = args.operands[0] as Shell, lines = SCRIPTS[shell](groups.flatMap(({ commands }) => commands));
  return { data: { shell, script: `${lines.join("\n")}\n` }, text: () => lines };
};
