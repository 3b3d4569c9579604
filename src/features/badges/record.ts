import { join } from "node:path";
import * as v from "valibot";
import { discard, readText, writeAtomic } from "../../base/files.ts";
import { readState } from "../../base/state_file.ts";
import type { Context } from "../../projects/context.ts";

const FORMAT = 1;

/** What aht has put on the folder at a path. */
export interface Shown {
  /** `git`, and `agent:` with an agent's name, `away`, or `aht` for no history yet. */
  marks: string[];
  /** See `identityOf`. Absent once the folder has left the path. */
  identity?: string;
  /** For each surface that shows it: the key of the picture, and the emblems of the user's theme that were added. */
  ways: Record<string, { key: string; added?: string[] }>;
}

/** `badges.json`. Only the holder of the badges' lock saves it. */
export class BadgeRecord {
  readonly folders: Map<string, Shown>;
  /** The `info/exclude` files that have aht's lines. */
  excludes: string[];
  /** The user has cleared the badges, so none comes back unasked. */
  cleared: boolean;
  /** When the roots were last searched for repositories. */
  searchedAt: number;
  private readonly path: string;

  /** Throws Failure if the file is damaged. */
  constructor({ dataFolder }: Context) {
    this.path = join(dataFolder, "badges.json");
    const names = v.array(v.string());
    const way = v.looseObject({ key: v.string(), added: v.optional(names) });
    const schema = v.looseObject({
      folders: v.record(v.string(), v.looseObject({ marks: names, ways: v.record(v.string(), way) })),
      excludes: names,
      cleared: v.boolean(),
      searched_at: v.number(),
    });
    const saved = readState(this.path, { schema, version: FORMAT, fix: "Delete it, and run aht icons --refresh." });
    this.folders = new Map(Object.entries(saved?.folders ?? {}));
    this.excludes = saved?.excludes ?? [];
    this.cleared = saved?.cleared ?? false;
    this.searchedAt = saved?.searched_at ?? 0;
  }

  /** Whether a surface shows any badge. */
  uses(way: string): boolean {
    return this.folders.values().some(({ ways }) => way in ways);
  }

  save(): void {
    const { excludes, cleared, searchedAt: searched_at } = this;
    const folders = Object.fromEntries(this.folders);
    if (this.folders.size + excludes.length + searched_at === 0 && !cleared) return discard(this.path);
    const text = `${JSON.stringify({ version: FORMAT, cleared, searched_at, excludes, folders }, null, 2)}\n`;
    if (text !== readText(this.path)) writeAtomic(this.path, text);
  }
}
