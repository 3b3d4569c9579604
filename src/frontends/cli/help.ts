import type { Spec } from "../../commands/contract/spec.ts";
import { COMMON_FLAGS, flagSyntax, listedFlags, usageOf } from "./flags.ts";

export interface SpecGroup {
  title: string;
  specs: readonly Spec[];
}

const PURPOSE = "aht keeps your coding agents' history with its project when you move, rename or copy the folder.";

/** What `aht --help` lists. */
const EVERYDAY: Readonly<Record<string, readonly string[]>> = {
  "Get started": ["setup", "status", "window"],
  "Keep history with its folder": ["mv", "tidy", "rollback"],
  "Find and get back": ["search", "resume-here", "restore", "undo"],
  "Work with your agents": ["board", "report", "switch"],
};

function columns(rows: [string, string][], width = Math.max(...rows.map(([left]) => left.length))): string[] {
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

export function commandHelp(spec: Spec): string[] {
  const flags = Object.entries({ ...listedFlags(spec), ...COMMON_FLAGS });
  return [
    `${spec.summary}.`,
    "",
    `Usage: ${usageOf(spec)}`,
    "",
    ...spec.details ? [...spec.details.match(/\S.{0,98}(?=\s|$)/g)!, ""] : [],
    ...columns(flags.map(([key, field]) => [flagSyntax(key, field), field.help])),
  ];
}

function listing(groups: readonly SpecGroup[], footer: string[]): string[] {
  const width = Math.max(...groups.flatMap(({ specs }) => specs.map(({ name }) => name.length)));
  const sections = groups.flatMap(({ title, specs }) => [
    "",
    title,
    ...columns(specs.map(({ name, summary }) => [name, summary]), width),
  ]);
  return [PURPOSE, "", "Usage: aht COMMAND [flags]", ...sections, "", ...footer];
}

export function shortHelp(specNamed: (name: string) => Spec): string[] {
  const groups = Object.entries(EVERYDAY).map(([title, names]) => ({ title, specs: names.map(specNamed) }));
  return listing(groups, [
    "Most commands that change something show their plan until you add --apply.",
    "aht COMMAND --help says more, aht help --all lists every command, and aht guide is the manual.",
  ]);
}

export function fullHelp(groups: readonly SpecGroup[]): string[] {
  return listing(groups, ["aht COMMAND --help says more. Every command takes --json."]);
}
