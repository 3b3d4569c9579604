// The bundler splits shared code into hundreds of chunks, and Deno takes about 0.1 ms to load each, however small.
import { dirname, join, posix } from "node:path";
import { filesBelow } from "../../src/base/files.ts";

const IMPORT = /^(?:import|\} from|import \S+ from) "(\.\.?\/[^"]+)";$/gm;

/**
 * Prepares a bundle for a second pass of the bundler, which then makes one chunk of all that the same uses load. A use
 * is given as the source files that it starts from.
 */
export function tieChunks(folder: string, uses: readonly (readonly string[])[]): void {
  const texts = new Map(filesBelow(folder).map((name) => [name, Deno.readTextFileSync(join(folder, name))]));
  const importsOf = (name: string) =>
    [...texts.get(name)!.matchAll(IMPORT)].map(([, path]) => posix.join(posix.dirname(name), path));
  const fileWith = (source: string): string => {
    const name = texts.keys().find((name) => texts.get(name)!.includes(`\n// ${source}\n`));
    if (!name) throw new Error(`${source} is not in the bundle.`);
    return name;
  };

  const ties = new Map<string, string>();
  uses.forEach((sources, use) => {
    const loaded = new Set(sources.map(fileWith));
    for (const name of loaded) for (const other of importsOf(name)) loaded.add(other);
    for (const name of loaded) if (name.startsWith("chunk-")) ties.set(name, `${ties.get(name) ?? "tie"}-${use}`);
  });

  // The bundler joins the files that the same entry points reach. So whatever imports one of a tie now imports all.
  const importAll = (names: Iterable<string>, from: string) =>
    [...names].map((name) => `import "./${posix.relative(dirname(from), name)}";\n`).join("");
  for (const [tie, names] of Map.groupBy(ties.keys(), (name) => `${ties.get(name)}.js`)) {
    Deno.writeTextFileSync(join(folder, tie), importAll(names, tie));
  }
  for (const [name, text] of texts) {
    const others = importsOf(name).map((other) => ties.get(other)).filter((tie) => tie && tie !== ties.get(name));
    Deno.writeTextFileSync(join(folder, name), importAll(new Set(others.map((tie) => `${tie}.js`)), name) + text);
  }
}
