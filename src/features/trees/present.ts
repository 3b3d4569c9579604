import { join } from "node:path";
import { digest } from "../../base/builtins.ts";
import { attempt } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { compareText } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import type { Contents } from "./contents.ts";
import { Exclusions, hasBuiltInName } from "./exclusions.ts";
import { isObstacle, type LeftOut } from "./left_out.ts";
import { upFrom } from "./names.ts";
import { type Entry, type Scan, scan } from "./scan.ts";

/** One name that goes from one state to another. An absent side means that there is nothing of that name. */
export interface Change {
  name: string;
  from?: Entry;
  to?: Entry;
}

/** A folder as it is now, to compare with entries from elsewhere. */
export class Present {
  private constructor(
    readonly folder: string,
    readonly entries: ReadonlyMap<string, Entry>,
    readonly leftOut: readonly LeftOut[],
    private readonly exclusions: Exclusions,
  ) {}

  /**
   * A folder that does not exist counts as empty. `stored` are the entries that it will be compared with: a built-in name
   * that they hold is looked into, even if git no longer tracks anything there.
   */
  static async of(
    context: Context,
    folder: string,
    excludes: readonly string[],
    stored: readonly Entry[] = [],
  ): Promise<Present> {
    const keep = stored.filter(({ kind, name }) => kind !== "skipped" && hasBuiltInName(name)).map(({ name }) => name);
    if (!lstat(folder)) return new Present(folder, new Map(), [], await Exclusions.of({ excludes, keep }));
    return Present.from(folder, await scan(context, folder, { excludes, keep }));
  }

  static from(folder: string, { entries, leftOut, exclusions }: Scan): Present {
    return new Present(folder, new Map(entries.map((entry) => [entry.name, entry])), leftOut, exclusions);
  }

  private get passedOver(): string[] {
    return this.leftOut.map(({ name }) => name);
  }

  /** Whether a name is now as a stored entry has it. Times do not count. */
  matches(name: string, stored: Entry | undefined, contents: Pick<Contents, "isIn">): boolean {
    const now = this.entries.get(name);
    if (!now || !stored) return now === stored;
    if (now.kind !== stored.kind || now.mode !== stored.mode || now.target !== stored.target) return false;
    if (now.kind !== "file" || (now.stamp && now.stamp === stored.stamp)) return true;
    return now.size === stored.size && attempt(() => {
          using file = Deno.openSync(join(this.folder, name));
          return contents.isIn(stored, file);
        }) === true;
  }

  /** What differs from stored entries, as changes from the present. What either side has passed over is left out. */
  differences(stored: readonly Entry[], contents: Contents): Change[] {
    const byName = new Map(stored.map((entry) => [entry.name, entry]));
    const untouchable = new Set([...this.passedOver, ...skippedAmong(stored)]);
    return [...new Set([...byName.keys(), ...this.entries.keys()])]
      .filter((name) =>
        !this.matches(name, byName.get(name), contents) && !upFrom(name).some((above) => untouchable.has(above)) &&
        !this.exclusions.covers(name, (byName.get(name) ?? this.entries.get(name))!.kind === "folder")
      )
      .sort(compareText).map((name) => ({ name, from: this.entries.get(name), to: byName.get(name) }));
  }

  /**
   * Sorts changes from the present, in order of name, into those that can be made and the names that must stay: a
   * folder that still holds something, and what would need a folder where there is none. Nothing is written through a link.
   */
  sift(changes: readonly Change[]): { possible: Change[]; staying: string[] } {
    const changing = new Set(changes.map(({ name }) => name));
    const remaining = [...this.passedOver, ...this.entries.keys().filter((name) => !changing.has(name))];
    const occupied = new Set<string>(), outcome = new Map<string, Entry | undefined>(this.entries);
    for (const name of remaining) for (const above of upFrom(name).drop(1)) occupied.add(above);
    const possible = [], staying = [];
    for (const change of changes) {
      const { name, to } = change, [holder] = upFrom(name).drop(1);
      const blocked = (occupied.has(name) && to?.kind !== "folder") || change.from?.kind === "skipped" ||
        (to && holder !== undefined && outcome.get(holder)?.kind !== "folder");
      if (blocked) staying.push(name);
      else {
        possible.push(change);
        outcome.set(name, to);
      }
    }
    return { possible, staying };
  }

  /** The names that could not be looked at. */
  get skipped(): string[] {
    return this.leftOut.filter(isObstacle).map(({ name }) => name);
  }
}

/** The same for as long as the same names would change, and none of their files has been saved on either side. */
export function fingerprintOf(changes: readonly Change[]): string {
  const stateOf = (entry?: Entry) => entry && [entry.kind, entry.mode, entry.size, entry.mtime, entry.target];
  return digest("sha256", JSON.stringify(changes.map(({ name, from, to }) => [name, stateOf(from), stateOf(to)])));
}

function skippedAmong(entries: readonly Entry[]): string[] {
  return entries.filter(({ kind }) => kind === "skipped").map(({ name }) => name);
}
