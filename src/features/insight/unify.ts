import { basename, join } from "node:path";
import { attempt, BadInput } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { endOfLine, savedText } from "../setup/file_steps.ts";
import { importsOf, isFile, ruledAgents, sharedFile, textWithout } from "./rules.ts";
import { applyToFiles, keepAndChange } from "./user_files.ts";

export interface Unified {
  applied: boolean;
  changes: { path: string; action: "write" | "import" | "remove" }[];
  blockers: string[];
  warnings: string[];
  /** The values for `prefer`, when the files differ and none was given. */
  choices: string[];
  /** The folder that has the earlier files. */
  backup: string | null;
}

/** Makes AGENTS.md a folder's one set of rules. `prefer` is `agents`, `both`, or the agent whose file is to win. */
export async function unify(
  context: Context,
  folder: string,
  { prefer, apply }: { prefer?: string; apply: boolean },
): Promise<Unified> {
  const shared = sharedFile(folder), name = basename(shared), agents = await ruledAgents(context, folder);
  const own = agents.flatMap(({ agent, rules, inUse }) => {
    const slot = rules.files.find((names) => names.includes(name)), path = rules.own && join(folder, rules.own);
    if (
      !path || (isFile(path) && (realPath(path) === realPath(shared) || importsOf(path, context.home).includes(shared)))
    ) return [];
    // Where the agent reads both files, an import would give it the rules twice.
    const readsBoth = slot && !slot.includes(rules.own!);
    if (!isFile(path) && (slot || !inUse)) return [];
    return [{ who: agent.name, path, action: readsBoth ? "remove" as const : "import" as const }];
  });
  const paths = [shared, ...own.map(({ path }) => path)];
  const blockers = paths.filter((path) => lstat(path) && attempt(() => savedText(path)) === undefined)
    .map((path) => `${path} is not a file of UTF-8 text. Mend or remove it first.`);
  const sources = [{ who: "agents", path: shared }, ...own].filter(({ path }) => isFile(path))
    .map((source) => ({ ...source, text: textWithout(source.path, paths) })).filter(({ text }) => text);
  const texts = [...new Set(sources.map(({ text }) => text))], choices = [...sources.map(({ who }) => who), "both"];
  const preferred = sources.find(({ who }) => who === prefer);
  if (texts.length === 0) blockers.push(`${folder} has no rules to unify. Write them in ${name} first.`);
  if (texts.length > 1 && prefer === undefined) {
    const names = sources.map(({ path }) => basename(path)).join(" and ");
    blockers.push(`${names} differ. Choose whose rules to keep.`);
  } else if (texts.length > 1 && !choices.includes(prefer!)) {
    throw new BadInput(`--prefer must be one of ${choices.join(", ")} here, not ${prefer}.`);
  }
  const open = texts.length > 1 && prefer === undefined ? choices : [];
  if (blockers.length > 0) return { applied: false, changes: [], blockers, warnings: [], choices: open, backup: null };

  const text = preferred?.text ?? texts.join("\n\n"), eol = endOfLine(savedText(sources[0].path)!);
  const settled = isFile(shared) && textWithout(shared, []) === text;
  // Two names that are links to one file need one change.
  const distinct = own.filter(({ path }, i) => own.findIndex((other) => realPath(other.path) === realPath(path)) === i);
  const changes: Unified["changes"] = [
    ...settled ? [] : [{ path: shared, action: "write" as const }],
    ...distinct.map(({ path, action }) => ({ path, action })),
  ];
  const outward = changes.map(({ path }) => path)
    .filter((path) => !context.platform.spelling.contains(folder, realPath(path)));
  blockers.push(...outward.map((path) => `${path} is a link to ${realPath(path)}, which other projects may use.`));
  const warnings = agents.flatMap(({ agent, rules, inUse }) => {
    const first = rules.files.find((names) => names.includes(name))
      ?.find((other) => other === name || (other !== rules.own && isFile(join(folder, other))));
    return inUse && first && first !== name ? [`${agent.label} reads ${first} instead of ${name}.`] : [];
  });
  if (/^@\S+$/m.test(text)) warnings.push(`The rules import other files with @, which only some agents follow.`);
  if (!apply || changes.length === 0 || blockers.length > 0) {
    return { applied: false, changes, blockers, warnings, choices: [], backup: null };
  }

  const contents = { write: { text: `${text}\n`.replaceAll("\n", eol) }, import: { text: `@${name}${eol}` } };
  const backups = (id: string) => join(context.dataFolder, "rules-backups", `${id}-${basename(folder)}`);
  const id = await applyToFiles(context, (id) => ({
    kind: "rules",
    title: `One set of rules in ${folder}`,
    irreversible: `The files that it replaced are in ${backups(id)}. Copy them back.`,
    steps: changes.flatMap(({ path, action }) =>
      keepAndChange(path, action === "remove" ? undefined : contents[action], backups(id))
    ),
  }));
  return { applied: true, changes, blockers, warnings, choices: [], backup: lstat(backups(id)) ? backups(id) : null };
}
