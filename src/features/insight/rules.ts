import { dirname, join, relative, resolve } from "node:path";
import type { Agent } from "../../agents/contract/agent.ts";
import { checkoutAround } from "../../agents/shared/checkouts.ts";
import type { Rules } from "../../agents/contract/rules.ts";
import { attempt } from "../../base/errors.ts";
import { readText, stat } from "../../base/files.ts";
import { ancestry, realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { enabledAgents, rootsOf } from "../../projects/stores.ts";

export const SHARED_NAME = "AGENTS.md";

export interface Followed {
  agent: string;
  label: string;
  /** It has a store on this machine. */
  in_use: boolean;
  /** The project's files that it reads, outermost first, each followed by what it imports. */
  files: string[];
  /** The user's own files, which it reads in every project. */
  global: string[];
  /** Files in the folder that another agent reads, and this one does not. */
  ignores: string[];
}

export interface RuledAgent {
  agent: Agent;
  rules: Rules;
  inUse: boolean;
}

export const isFile = (path: string): boolean => attempt(() => stat(path)?.isFile) ?? false;

export function ruledAgents(context: Context, folder: string): Promise<RuledAgent[]> {
  return Promise.all(
    enabledAgents(context).filter(({ rules }) => rules).map(async (agent) => {
      const roots = rootsOf(context, agent).map(({ root }) => root);
      const inUse = roots.some((root) => attempt(() => stat(root)));
      const { home, env, platform } = context;
      return { agent, inUse, rules: await agent.rules!({ home, env, platform, root: roots[0], folder }) };
    }),
  );
}

/** Which instruction files each agent follows when it is started in a folder. */
export async function rulesIn(context: Context, folder: string): Promise<Followed[]> {
  const all = (await ruledAgents(context, folder)).map(({ agent, rules, inUse }) => {
    const chosen = (choices: string[][], base: string) =>
      choices.flatMap((names) => names.map((name) => resolve(base, name)).find(isFile) ?? []);
    const withImports = (paths: string[]) => rules.imports ? importedBy(paths, context.home) : paths;
    const global = withImports(chosen(rules.global, context.home));
    const files = withImports(foldersFor(rules, folder).flatMap((base) => chosen(rules.files, base)));
    const own = files.filter((path) => !global.includes(path));
    return { agent: agent.name, label: agent.label, in_use: inUse, files: own, global };
  });
  const bodyOf = (path: string) => attempt(() => textWithout(path, importsOf(path, context.home))) ?? "";
  const here = [...new Set(all.flatMap(({ files }) => files))].filter((path) => dirname(path) === folder);
  return all.map((one) => {
    const read = new Set(one.files.map(realPath));
    const texts = new Set(one.files.map(bodyOf));
    const matters = (path: string) => !read.has(realPath(path)) && bodyOf(path) !== "" && !texts.has(bodyOf(path));
    return { ...one, ignores: here.filter(matters) };
  });
}

function foldersFor({ reach }: Rules, folder: string): string[] {
  const all = [...ancestry(folder)];
  const top = reach === "repository" ? checkoutAround(folder) ?? folder : folder;
  return (reach === "ancestors" ? all : all.slice(0, all.indexOf(top) + 1)).reverse();
}

/** The files that a file names as `@path`, outside code. */
export function importsOf(path: string, home: string): string[] {
  const text = (attempt(() => readText(path)) ?? "").replace(/```[^]*?```|`[^`\n]*`/g, "");
  return [...text.matchAll(/(?<=^|\s)@(\S+)/g)]
    .map(([, name]) => name.startsWith("~/") ? join(home, name.slice(2)) : resolve(dirname(path), name)).filter(isFile);
}

function importedBy(paths: string[], home: string, found = new Set<string>()): string[] {
  for (const path of paths) if (!found.has(path)) importedBy(importsOf(path, home), home, found.add(path));
  return [...found];
}

/** A file's text for comparing: without its line ends' form, and without lines that only import one of `others`. */
export function textWithout(path: string, others: readonly string[]): string {
  const imports = others.map((other) => relative(dirname(path), other)).flatMap((name) => [`@${name}`, `@./${name}`]);
  return (readText(path) ?? "").split(/\r?\n/).filter((line) => !imports.includes(line.trim())).join("\n").trim();
}
