import { delimiter, join } from "node:path";
import { attempt, BadInput } from "../base/errors.ts";
import { list, stat } from "../base/files.ts";
import { expandPath, realPath } from "../base/typed_path.ts";
import { isInTrash } from "../platform/disks.ts";
import type { Context } from "./context.ts";
import { Registry } from "./registry.ts";

const CODE_FOLDERS = ["code", "src", "source", "Projects", "projects", "dev", "workspace", "git"];
const NEVER_WALKED = "node_modules venv env __pycache__ Library DerivedData Pods site-packages dist build".split(" ");

export interface Roots {
  roots: string[];
  source: "env" | "config" | "default";
}

/** The folders that are searched for projects. */
export function watchRoots(context: Context): Roots {
  const { env, settings, home, platform } = context;
  const resolved = (source: Roots["source"], typed: string[]): Roots => {
    const paths = typed.filter((path) => path.trim()).map((path) => expandPath(path, { home, env, cwd: home }));
    return { source, roots: [...new Set(paths.map((path) => attempt(() => realPath(path)) ?? path))] };
  };
  if (env.AHT_ROOTS) return resolved("env", env.AHT_ROOTS.split(delimiter));
  if (settings.watch_roots) return resolved("config", settings.watch_roots);
  const usual = CODE_FOLDERS.map((name) => join(home, name)).filter((path) => attempt(() => stat(path)?.isDirectory));
  return resolved("default", [join(home, "Desktop"), join(home, "Documents"), ...usual, ...platform.documentFolders()]);
}

/** Whether a walk passes over folders of this name. */
export function isPruned({ settings }: Context, name: string): boolean {
  return name.startsWith(".") || NEVER_WALKED.includes(name) || settings.extra_prune_dirs.includes(name);
}

/**
 * Each folder at and below the roots, with its entries. Links, the Trash and unreadable folders are passed over. So
 * is a folder that would raise a privacy question, unless it is given or is a root, or a tracked project lies in it.
 */
export function* walkFolders(
  context: Context,
  roots: readonly string[],
  { depth = Infinity, seen = new Set<string>() } = {},
): Generator<[folder: string, entries: Deno.DirEntry[]]> {
  const queue = roots.map((folder) => ({ folder, level: 0 }));
  for (let next; (next = queue.pop());) {
    const { folder, level } = next;
    if (seen.has(folder) || folder === context.dataFolder || isInTrash(folder)) continue;
    if (depth === Infinity) seen.add(folder);
    const entries = attempt(() => list(folder)) ?? [];
    yield [folder, entries];
    for (const { name, isDirectory } of level < depth ? entries : []) {
      if (!isDirectory || isPruned(context, name)) continue;
      const inner = join(folder, name);
      if (!isGuarded(context, inner)) queue.push({ folder: inner, level: level + 1 });
    }
  }
}

/** Whether listing a folder would make the system ask a question that aht has no reason to raise. */
export function isGuarded(context: Context, folder: string): boolean {
  const { guardedFolders, spelling } = context.platform;
  if (!guardedFolders.includes(folder)) return false;
  const projects = attempt(() => new Registry(context).projects.values().map(({ real_path }) => real_path)) ?? [];
  return ![...watchRoots(context).roots, ...projects].some((path) => spelling.contains(folder, path));
}

function holdsHomeOrIsOwn({ home, dataFolder, platform: { spelling } }: Context, folder: string): boolean {
  return spelling.contains(folder, home) || spelling.contains(dataFolder, folder);
}

/** Throws BadInput for a folder that can never be a project. */
export function requireProject(context: Context, folder: string): void {
  if (holdsHomeOrIsOwn(context, folder)) {
    throw new BadInput(`${folder} cannot be a project: it is your home folder, or holds it, or is aht's own.`);
  }
}

/** Whether a folder is one that aht tracks only when told to: the home folder, its own, a temporary one, the Trash. */
export function isOffLimits(context: Context, folder: string): boolean {
  const { home, platform: { spelling, temporaryFolders } } = context;
  // A home that itself lies in a temporary folder, as in a container, is not temporary to its user.
  const temporary = (path: string) =>
    spelling.contains(path, folder) && !(spelling.contains(path, home) && spelling.contains(home, folder));
  return holdsHomeOrIsOwn(context, folder) || isInTrash(folder) ||
    temporaryFolders.some(temporary);
}
