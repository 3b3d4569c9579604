import { basename, join } from "node:path";
import { attempt, BadInput } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { endOfLine, savedText } from "../setup/file_steps.ts";
import { importsOf, isFile, type RuledAgent, ruledAgents, SHARED_NAME, textWithout } from "./rules.ts";
import { applyToFiles, keepAndChange } from "./user_files.ts";

interface FileChange {
  path: string;
  action: "write" | "import" | "remove";
}

export interface Unified {
  applied: boolean;
  changes: FileChange[];
  blockers: string[];
  warnings: string[];
  /** The values for `prefer`, when the files differ and none was given. */
  choices: string[];
  /** The folder that has the earlier files. */
  backup: string | null;
}

/** A file of rules. `whose` is an agent's name, or `agents` for AGENTS.md. */
interface RulesFile {
  whose: string;
  path: string;
}

/** The rules that AGENTS.md is to hold, or why that cannot be said. */
type Merged = { text: string; eol: string; dropped: string[] } | Pick<Unified, "blockers" | "choices">;

const UNCHANGED: Unified = { applied: false, changes: [], blockers: [], warnings: [], choices: [], backup: null };

/** Makes AGENTS.md a folder's one set of rules. `prefer` is `agents`, `both`, or the agent whose file is to win. */
export async function unify(
  context: Context,
  folder: string,
  { prefer, apply }: { prefer?: string; apply: boolean },
): Promise<Unified> {
  const shared = join(folder, SHARED_NAME);
  const agents = await ruledAgents(context, folder);
  const own = agents.flatMap((agent) => ownFileOf(agent, folder, context.home) ?? []);
  const merged = merge(folder, [{ whose: "agents", path: shared }, ...own], prefer);
  if ("blockers" in merged) return { ...UNCHANGED, ...merged };

  const changes = changesFor(shared, merged.text, own);
  const blockers = changes.filter(({ path }) => !context.platform.spelling.contains(folder, realPath(path)))
    .map(({ path }) => `${path} is a link to ${realPath(path)}, which other projects may use.`);
  const warnings = [
    ...merged.dropped.map((name) => `The present text of ${name} leaves the project. aht keeps a copy of that file.`),
    ...warningsFor(agents, folder, merged.text),
  ];
  const planned = { ...UNCHANGED, changes, blockers, warnings };
  if (!apply || changes.length === 0 || blockers.length > 0) return planned;
  return { ...planned, applied: true, backup: await write(context, folder, changes, merged) };
}

/** The agent's own file and what becomes of it, unless the agent follows AGENTS.md as things are. */
function ownFileOf(
  { agent, rules, inUse }: RuledAgent,
  folder: string,
  home: string,
): RulesFile & FileChange | undefined {
  if (!rules.own) return undefined;
  const shared = join(folder, SHARED_NAME);
  const path = join(folder, rules.own);
  // Of each list, the agent reads the first file that exists.
  const listWithShared = rules.files.find((names) => names.includes(SHARED_NAME));
  const needsNoChange = isFile(path)
    ? realPath(path) === realPath(shared) || importsOf(path, home).includes(shared)
    : listWithShared !== undefined || !inUse;
  if (needsNoChange) return undefined;
  // Where the agent reads both files, an import would give it the rules twice.
  const readsBoth = listWithShared !== undefined && !listWithShared.includes(rules.own);
  return { whose: agent.name, path, action: readsBoth ? "remove" : "import" };
}

/** Throws BadInput for a `prefer` that names none of the files that differ. */
function merge(folder: string, files: RulesFile[], prefer: string | undefined): Merged {
  const paths = files.map(({ path }) => path);
  const blockers = paths.filter((path) => lstat(path) && attempt(() => savedText(path)) === undefined)
    .map((path) => `${path} is not a file of UTF-8 text. Mend or remove it first.`);
  const sources = files.filter(({ path }) => isFile(path))
    .map((file) => ({ ...file, text: textWithout(file.path, paths) }))
    .filter(({ text }) => text !== "");
  const texts = [...new Set(sources.map(({ text }) => text))];
  const choices = [...sources.map(({ whose }) => whose), "both"];
  if (texts.length === 0) blockers.push(`${folder} has no rules to unify. Write them in ${SHARED_NAME} first.`);
  if (texts.length > 1) {
    if (prefer === undefined) {
      const names = sources.map(({ path }) => basename(path)).join(" and ");
      return { blockers: [...blockers, `${names} differ. Choose whose rules to keep.`], choices };
    }
    if (!choices.includes(prefer)) {
      throw new BadInput(`--prefer must be one of ${choices.join(", ")} here, not ${prefer}.`);
    }
  }
  if (blockers.length > 0) return { blockers, choices: [] };
  const preferred = sources.find(({ whose }) => whose === prefer);
  const dropped = sources.filter(({ text }) => preferred && text !== preferred.text).map(({ path }) => basename(path));
  return { text: preferred?.text ?? texts.join("\n\n"), eol: endOfLine(savedText(sources[0].path)!), dropped };
}

function changesFor(shared: string, text: string, own: FileChange[]): FileChange[] {
  // Two names that are links to one file need one change.
  const byFile = Map.groupBy(own, ({ path }) => realPath(path));
  const changes = [...byFile.values()].map(([{ path, action }]) => ({ path, action }));
  const hasText = isFile(shared) && textWithout(shared, []) === text;
  return hasText ? changes : [{ path: shared, action: "write" }, ...changes];
}

function warningsFor(agents: RuledAgent[], folder: string, text: string): string[] {
  const warnings: string[] = [];
  for (const { agent, rules } of agents.filter(({ inUse }) => inUse)) {
    const listWithShared = rules.files.find((names) => names.includes(SHARED_NAME)) ?? [];
    const ahead = listWithShared.slice(0, listWithShared.indexOf(SHARED_NAME));
    const rival = ahead.find((name) => name !== rules.own && isFile(join(folder, name)));
    if (rival) warnings.push(`${agent.label} reads ${rival} instead of ${SHARED_NAME}.`);
  }
  if (/^@\S+$/m.test(text)) warnings.push("The rules import other files with @, which only some agents follow.");
  return warnings;
}

/** Gives the folder that has the earlier files, if there were any. */
async function write(
  context: Context,
  folder: string,
  changes: FileChange[],
  { text, eol }: { text: string; eol: string },
): Promise<string | null> {
  const contents = {
    write: Buffer.from(`${text}\n`.replaceAll("\n", eol)),
    import: Buffer.from(`@${SHARED_NAME}${eol}`),
    remove: undefined,
  };
  const backups = (id: string) => join(context.dataFolder, "rules-backups", `${id}-${basename(folder)}`);
  const id = await applyToFiles(context, (id) => ({
    kind: "rules",
    title: `One set of rules in ${folder}`,
    ...keepAndChange(new Map(changes.map(({ path, action }) => [path, contents[action]])), backups(id)),
  }));
  return lstat(backups(id)) ? backups(id) : null;
}
