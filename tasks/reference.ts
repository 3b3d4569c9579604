// Writes docs/commands.md and docs/settings.md from the declarations of the commands and the settings.
import { join } from "node:path";
import { SETTING_NAMES, SETTINGS } from "../src/base/settings.ts";
import type { Spec } from "../src/commands/contract/spec.ts";
import { specGroups } from "../src/frontends/cli/catalog.ts";
import { flagSyntax, listedFlags, usageOf } from "../src/frontends/cli/flags.ts";
import { deno, ROOT } from "./support/deno.ts";

const code = (text: string): string => `\`${text}\``;
const prose = (text: string): string => text.replace(/[*_<[\]\\]/g, "\\$&");

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function commandSection(command: Spec): string[] {
  const flags = Object.entries(listedFlags(command)).map((
    [name, flag],
  ) => [code(flagSyntax(name, flag)), prose(flag.help)]);
  return [
    `### ${command.name}`,
    code(usageOf(command)),
    prose(`${command.summary}. ${command.details ?? ""}`.trim()),
    ...flags.length > 0 ? [table(["Flag", "Meaning"], flags)] : [],
  ];
}

const VARIABLES = [
  ["AHT_HOME", "aht's data folder, instead of `~/.aht`"],
  ["AHT_ROOTS", "The watch roots, separated like `PATH`"],
  ["AHT_ROOT_<AGENT>", "An agent's stores; see [Agents](agents.md)"],
  ["AHT_ASSUME", "Answers questions by label: `Relink`, `Not now`, `Duplicate` or `Skip`. Anything else is no answer"],
  ["AHT_PASSWORD", "The password for `export --password` and `import`"],
  ["AHT_DENO", "The Deno that the portable build runs on"],
  ...["BACKUP", "CHECKPOINT", "ICONS", "MIRROR", "NOTIFY"].map((
    part,
  ) => [`AHT_NO_${part}`, "Turns that automatic part off"]),
  ["NO_COLOR", "Plain output"],
];

/** Each generated page, by its path in the checkout. */
export function referencePages(): Record<string, string> {
  const commands = [
    "# Commands",
    "Every command takes `--json` and `--help`. A flag can be cut short while it stays unambiguous, and a value that " +
    "starts with a dash is written `--flag=VALUE`. Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 refused.",
    "A command that changes something has an `outcome` in its JSON: `planned`, `done`, `nothing to do`, `partly done`, " +
    "`left to you`, `refused` or `failed`. A dry run also has a `plan_id`. With `--apply --plan-id ID`, the command " +
    "plans again, and if that gives another plan it changes nothing and exits with 3. Each change is listed by " +
    "`aht operations`, and `aht rollback` takes it back or says why it cannot.",
    ...specGroups().flatMap(({ title, specs }) => [`## ${title}`, ...specs.flatMap(commandSection)]),
  ];
  const settings = [
    "# Settings",
    "`aht config` shows each value and where it comes from. `aht config --set KEY=VALUE` checks a value and writes it to " +
    "`~/.aht/config.json`, which you can also edit: comments and trailing commas are fine, and `null` means the default.",
    table(
      ["Setting", "Default", "Values", "Meaning"],
      SETTING_NAMES.map((name) => {
        const { default: value, kind, meaning } = SETTINGS[name];
        return [code(name), value === null ? "" : code(JSON.stringify(value)), prose(kind.expects), prose(meaning)];
      }),
    ),
    "## Variables",
    table(["Variable", "Effect"], VARIABLES.map(([name, effect]) => [code(name), effect])),
  ];
  return { "docs/commands.md": `${commands.join("\n\n")}\n`, "docs/settings.md": `${settings.join("\n\n")}\n` };
}

if (import.meta.main) {
  const pages = referencePages();
  for (const [path, text] of Object.entries(pages)) Deno.writeTextFileSync(join(ROOT, path), text);
  await deno("fmt", "--quiet", ...Object.keys(pages));
}
