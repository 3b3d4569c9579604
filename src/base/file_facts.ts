import { attempt } from "./errors.ts";
import { stampOf, writeAtomic } from "./files.ts";
import { asList, parseObject } from "./json.ts";
import { VERSION } from "./version.ts";

type Entry = [file: string, stamp: string, facts: unknown];

/** Remembers what was read from files until they change. Keep only paths, ids and times in it, never what was said. */
export class FileFacts {
  /** In the order in which they were asked for. The next look mostly keeps to it, and then needs no index. */
  private known?: Entry[];
  private next = 0;
  private places?: Map<string, number>;
  private used: Entry[] = [];
  private changed = false;

  /** Without a path, facts last as long as this object. */
  constructor(private readonly path?: string) {}

  /** The facts about a file, from `read` only if the file has changed. They must survive JSON. */
  of<T>(file: string, version: Deno.FileInfo | string, read: () => T): T {
    const stamp = typeof version === "string" ? version : stampOf(version), known = this.known ??= this.load();
    const place = known[this.next]?.[0] === file
      ? this.next
      : (this.places ??= new Map(known.map((entry, place) => [entry?.[0], place]))).get(file) ?? known.length;
    if (known[place]?.[1] !== stamp) {
      known[place] = [file, stamp, read()];
      this.places?.set(file, place);
      this.changed = true;
    }
    this.next = place + 1;
    this.used.push(known[place]);
    return known[place][2] as T;
  }

  /** Keeps the facts that were asked for since the last call. A cache that cannot be written only costs time. */
  save(): void {
    const { path, used: entries } = this;
    if (path && this.changed) {
      // Pure ASCII is read several times faster.
      const text = JSON.stringify({ version: VERSION, entries })
        .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
      attempt(() => writeAtomic(path, text, { durable: false }));
    }
    if (this.known) this.known = entries;
    this.next = 0;
    this.places = undefined;
    this.used = [];
    this.changed = false;
  }

  /** Has every file read again. */
  forget(): void {
    this.known = [];
    this.places = undefined;
  }

  private load(): Entry[] {
    const saved = parseObject(attempt(() => this.path && Deno.readTextFileSync(this.path)));
    return saved?.version === VERSION ? asList(saved.entries) : [];
  }
}
