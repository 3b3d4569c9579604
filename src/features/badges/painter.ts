import { attempt, messageOf } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import type { Art, Surface } from "../../platform/folder_icons.ts";
import { hasIconFiles } from "../../platform/icon_files.ts";
import type { Context } from "../../projects/context.ts";
import { identityOf } from "../../projects/markers.ts";
import { artCache } from "./art.ts";
import type { BadgeRecord, Shown } from "./record.ts";
import { excludeFileOf, isCommitted, rewrite, setExclude } from "./user_files.ts";
import { badgeOf } from "./wanted.ts";

/** What a run did, by folder. */
export interface Changes {
  drawn: string[];
  cleared: string[];
  /** They have an icon of the user's, or git tracks the file that the badge would go in. */
  left_alone: string[];
  failed: { path: string; error: string }[];
}

/** `git clone` and project generators refuse a folder that holds anything. */
export function wouldFillEmptyFolder({ file }: Surface, folder: string): boolean {
  return file !== undefined && (attempt(() => list(folder).every(({ name }) => name === file)) ?? false);
}

type Painted = "drawn" | "cleared" | "left_alone";

/** Brings folders in line with their marks, and keeps the record true. One that fails holds up no other. */
export class Painter {
  readonly changes: Changes = { drawn: [], cleared: [], left_alone: [], failed: [] };
  private artFor?: ReturnType<typeof artCache>;

  constructor(
    private readonly context: Context,
    private readonly record: BadgeRecord,
    private readonly surfaces: { all: Surface[]; chosen: Surface[] },
    /** Whether to do the work also where the record says that it is done. */
    private readonly thorough: boolean,
  ) {}

  async paint(folder: string, marks: string[]): Promise<void> {
    const { record, surfaces: { all, chosen }, changes } = this;
    const before = record.folders.get(folder);
    const ways = { ...before?.ways };
    const done = new Set<Painted>();
    const exists = attempt(() => stat(folder)?.isDirectory);
    const identity = () => exists ? attempt(() => identityOf(folder)) : undefined;
    const isSame = !this.thorough && before?.identity === identity();
    for (const surface of all) {
      // gio cannot clear a path with nothing at it, so that stays on record until another folder takes the path.
      if (!exists && surface.file) delete ways[surface.name];
      if (!exists) continue;
      const isWanted = marks.length > 0 && chosen.includes(surface) && !wouldFillEmptyFolder(surface, folder);
      const art = isWanted ? this.artOf(marks) : undefined;
      try {
        const outcome = await this.paintOn(surface, folder, ways, art, isSame);
        if (outcome) done.add(outcome);
      } catch (error) {
        // With no key it counts as not done, and is tried again.
        if (art) ways[surface.name] = { ...ways[surface.name], key: "" };
        changes.failed.push({ path: folder, error: messageOf(error) });
      }
    }
    if (done.has("drawn")) done.delete("cleared");
    for (const outcome of done) changes[outcome].push(folder);
    const shows = exists && Object.values(ways).some(({ key }) => key);
    // Some disks give the time of the last change for a birth time, so the identity is read again after writing.
    if (Object.keys(ways).length === 0) record.folders.delete(folder);
    else record.folders.set(folder, { marks: shows ? marks : [], identity: identity(), ways });
  }

  /** Takes aht's rule out of each repository that has no badge file any more. */
  async tidyExcludes(): Promise<void> {
    const { record } = this;
    const inFolder = this.surfaces.all.filter(({ file }) => file);
    const needed = new Set(
      [...record.folders].filter(([, { ways }]) => inFolder.some(({ name }) => name in ways))
        .map(([folder]) => excludeFileOf(folder)),
    );
    for (const path of record.excludes.filter((path) => !needed.has(path))) {
      await setExclude(this.context, path).then(
        () => record.excludes = record.excludes.filter((other) => other !== path),
        (error) => this.changes.failed.push({ path, error: messageOf(error) }),
      );
    }
  }

  private artOf(marks: string[]): Art {
    this.artFor ??= artCache(this.context.settings);
    return this.artFor(badgeOf(marks));
  }

  private async paintOn(
    surface: Surface,
    folder: string,
    ways: Shown["ways"],
    art: Art | undefined,
    isSame: boolean,
  ): Promise<Painted | undefined> {
    const { context, record } = this;
    const { name, file } = surface;
    const way = ways[name];
    const target = { folder, added: way?.added ?? [], rewrite: rewrite.bind(null, context) };
    const exclude = file && excludeFileOf(folder);
    const isIgnored = !exclude || record.excludes.includes(exclude);
    if (art && isSame && way?.key === art.key && isIgnored) return undefined;
    const isTaken = art && (surface.isTaken?.(folder) || (file && await isCommitted(context, folder, file)));
    if (!art || isTaken) {
      // A copy brings its source's badge, of which the record knows nothing.
      const mayShow = way || (file ? hasIconFiles(folder) : surface.inUse && !isSame);
      const had = mayShow && await surface.remove(target);
      if (had && exclude && !isIgnored) record.excludes.push(exclude);
      delete ways[name];
      if (isTaken) return "left_alone";
      return had ? "cleared" : undefined;
    }
    if (exclude) await setExclude(context, exclude, file);
    if (exclude && !isIgnored) record.excludes.push(exclude);
    const added = await surface.show(target, art);
    ways[name] = { key: art.key, added: added?.length ? added : undefined };
    return "drawn";
  }
}
