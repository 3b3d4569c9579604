import type { Command, CommandGroup, Flag } from "./command.ts";

export const COMMON_FLAGS: Record<string, Flag> = {
  json: { help: "Print the result as JSON" },
  help: { help: "Show this help", short: "h" },
};

export function flagSyntax(name: string, { short, value, optionalValue, choices }: Flag): string {
  const after = value ? ` ${choices?.join("|") ?? value}` : optionalValue ? `[=${optionalValue}]` : "";
  return `${short ? `-${short}, ` : ""}--${name}${after}`;
}

export function usageOf({ name, operands = [], choices }: Command): string {
  return [
    "aht",
    name,
    ...choices ? operands.with(0, operands[0].replace(/\w+/, choices.join("|"))) : operands,
    "[flags]",
  ].join(" ");
}

function columns(rows: [string, string][], width = Math.max(...rows.map(([left]) => left.length))): string[] {
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

export function commandHelp(command: Command): string[] {
  const flags = Object.entries({ ...command.flags, ...COMMON_FLAGS });
  return [
    `${command.summary}.`,
    "",
    `Usage: ${usageOf(command)}`,
    "",
    ...command.details ? [...command.details.match(/\S.{0,98}(?=\s|$)/g)!, ""] : [],
    ...columns(flags.map(([name, flag]) => [flagSyntax(name, flag), flag.help])),
  ];
}

export function overallHelp(groups: readonly CommandGroup[]): string[] {
  const width = Math.max(...groups.flatMap(({ commands }) => commands.map(({ name }) => name.length)));
  return [
    "aht keeps your coding agents' history with its project when you move, rename or copy the folder.",
    "",
    "Usage: aht COMMAND [flags]",
    ...groups.flatMap((
      { title, commands },
    ) => ["", title, ...columns(commands.map(({ name, summary }) => [name, summary]), width)]),
    "",
    "aht COMMAND --help says more. Every command takes --json.",
  ];
}
