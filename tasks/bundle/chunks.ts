import { join, posix } from "node:path";
import type { Comment } from "acorn";
import { filesBelow } from "../../src/base/files.ts";
import { treeOf } from "./syntax.ts";

export interface Chunk {
  text: string;
  /** The names of the chunks that it imports statically. */
  imports: string[];
  /** The files that it was made from, which the bundler notes in comments. */
  sources: string[];
}

/** The files of a bundle, by their `/`-separated names. */
export class Chunks extends Map<string, Chunk> {
  constructor(folder: string) {
    super(filesBelow(folder).map((name) => [name, readChunk(folder, name)]));
  }

  /** The name of the chunk that holds a source file. Throws if there is none. */
  holderOf(source: string): string {
    const name = this.keys().find((name) => this.get(name)!.sources.includes(source));
    if (!name) throw new Error(`${source} is not in the bundle.`);
    return name;
  }

  /** The chunks that are loaded for some source files. */
  loadedFor(sources: readonly string[]): Set<string> {
    const loaded = new Set(sources.map((source) => this.holderOf(source)));
    for (const name of loaded) for (const other of this.get(name)!.imports) loaded.add(other);
    return loaded;
  }
}

function readChunk(folder: string, name: string): Chunk {
  const text = Deno.readTextFileSync(join(folder, name));
  const comments: Comment[] = [];
  const specifiers = treeOf(text, comments).body.flatMap((node) =>
    "source" in node && node.source ? `${node.source.value}` : []
  );
  const imports = specifiers.filter((path) => path.startsWith(".")).map((path) =>
    posix.join(posix.dirname(name), path)
  );
  return { text, imports, sources: comments.map(({ value }) => value.trim()) };
}

/** Import statements for these chunks, to stand in the chunk `from`. */
export function importsOf(names: Iterable<string>, from: string): string {
  return [...names].map((name) => `import "./${posix.relative(posix.dirname(from), name)}";\n`).join("");
}
