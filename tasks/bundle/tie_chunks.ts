// The bundler splits shared code into hundreds of chunks, and Deno takes about 0.1 ms to load each, however small.
// Tying them saves the executable about half a Deno start-up on each everyday command.
import { join } from "node:path";
import { type Chunks, importsOf } from "./chunks.ts";

/**
 * Prepares a bundle for a second pass of the bundler, which then makes one chunk of all that the same uses load. A use
 * is given as the source files that it starts from.
 */
export function tieChunks(folder: string, chunks: Chunks, uses: readonly (readonly string[])[]): void {
  const ties = new Map<string, string>();
  for (const [use, sources] of uses.entries()) {
    const shared = [...chunks.loadedFor(sources)].filter((name) => name.startsWith("chunk-"));
    for (const name of shared) ties.set(name, `${ties.get(name) ?? "tie"}-${use}`);
  }

  // The bundler joins the files that the same entry points reach. So whatever imports one of a tie now imports all.
  for (const [tie, names] of Map.groupBy(ties.keys(), (name) => `${ties.get(name)}.js`)) {
    Deno.writeTextFileSync(join(folder, tie), importsOf(names, tie));
  }
  for (const [name, { text, imports }] of chunks) {
    const others = imports.map((other) => ties.get(other)).filter((tie) => tie && tie !== ties.get(name));
    Deno.writeTextFileSync(join(folder, name), importsOf(new Set(others.map((tie) => `${tie}.js`)), name) + text);
  }
}
