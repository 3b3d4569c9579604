import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { mustRun } from "../../src/base/programs.ts";
import { ROOT, workerFiles } from "../support/deno.ts";

export interface Library {
  name: string;
  version: string;
  /** Ids of other libraries. */
  dependencies: string[];
  localPath: string;
}

export interface Graph {
  /** The npm packages that are reached, by their id in deno.lock. */
  libraries: Map<string, Library>;
}

/** Where the program starts. */
export const entries = (): string[] => ["src/main.ts", ...workerFiles()];

/** All that some modules of the checkout import, directly or not. */
export async function graphOf(modules: readonly string[], scratch: string): Promise<Graph> {
  const entry = join(scratch, "entry.ts");
  const urls = modules.map((name) => pathToFileURL(join(ROOT, name)).href);
  Deno.writeTextFileSync(entry, urls.map((url) => `import ${JSON.stringify(url)};\n`).join(""));
  // Given a path with a drive letter, `deno info` takes it for a URL, and finds no imports.
  const command = [Deno.execPath(), "info", "--json", pathToFileURL(entry).href];
  const info: { modules: { specifier: string; npmPackage?: string }[]; npmPackages: Record<string, Library> } = JSON
    .parse(await mustRun(command, { env: Deno.env.toObject(), cwd: ROOT }));

  const ids = new Set(info.modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  for (const id of ids) for (const other of info.npmPackages[id].dependencies) ids.add(other);
  return {
    libraries: new Map([...ids].sort().map((id) => [id, info.npmPackages[id]])),
  };
}
