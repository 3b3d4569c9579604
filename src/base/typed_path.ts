import { basename, dirname, join, resolve } from "node:path";
import { BadInput } from "./errors.ts";
import { finalName, stat } from "./files.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** What a typed path is read against. */
export interface Place {
  home: string;
  cwd: string;
  env: Environment;
}

/** The absolute path meant by text that a person typed or pasted: with `~`, `$VAR`, quotes or a trailing slash. */
export function expandPath(text: string, { home, cwd, env }: Place): string {
  const bare = text.trim().replace(/^(["'])(.*)\1$|^[“‘](.*)[”’]$/s, "$2$3");
  if (bare === "") throw new BadInput("The path is empty.");
  const expanded = bare
    .replace(/\$(\w+)|\$\{(\w+)\}|%(\w+)%/g, (whole, a, b, c) => env[a ?? b ?? c] ?? whole)
    .replace(/^~(?=$|[\\/])/, () => home);
  // A folder whose name really has a quote, a space or a dollar sign at that place wins over the tidied reading.
  return expanded !== text && text[0] !== "~" && stat(resolve(cwd, text)) ? resolve(cwd, text) : resolve(cwd, expanded);
}

/** The path with every link in its existing part resolved, which is how agents record folders. */
export function realPath(path: string): string {
  const real = finalName(path);
  if (real !== undefined) return real.replace(/^\\\\\?\\UNC\\/, "\\\\").replace(/^\\\\\?\\/, "");
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** The real path of a typed folder. Throws BadInput unless it is one. */
export function typedFolder(text: string, place: Place): string {
  const path = realPath(expandPath(text, place));
  const info = stat(path);
  if (!info?.isDirectory) throw new BadInput(info ? `${path} is a file, not a folder.` : `There is no folder ${path}.`);
  return path;
}

/** The path and each folder above it, innermost first. */
export function* ancestry(path: string): Generator<string> {
  for (let last = ""; path !== last; path = dirname(path)) yield last = path;
}
