import { basename, dirname, join } from "node:path";
import { isRepository } from "../../agents/shared/checkouts.ts";
import { attempt } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import { textOf } from "../../base/source.ts";
import { compareText } from "../../base/text.ts";
import { traitsOf } from "../../projects/git.ts";
import type { Evidence } from "./evidence.ts";

export interface Candidate {
  path: string;
  score: number;
  reasons: string[];
}

/** What the caller knows about a folder beyond the evidence. Points can be negative. */
export type Hint = [folder: string, points: number, reason: string];

/** The folders that have one relative path. */
interface Holders {
  folders: string[];
  below?: Map<string, Holders>;
}

type Among = (folders: string[]) => Iterable<string>;

const POINTS = { files: 2, rareFiles: 3, content: 5, commit: 4, remote: 3, branch: 1, name: 1, older: 0.25 };
const SHORTLIST = 12;
const BYTES_READ = 256 << 10;
/** What more folders than this have, such as a README, counts only for those that something else speaks for. */
const COMMON = 64;
const SPARE_COPY = /\b(backup|bak|copy)\b/i;
const COMMON_BRANCHES = ["main", "master", "develop", "dev", "trunk", "HEAD"];

/** Ranks a set of folders against evidence. It keeps what it has read, so make one for all that is to be matched. */
export class FolderRanking {
  private readonly everywhere: Holders;
  private readonly words = new Map<string, string[]>();
  private readonly checkouts = new Map<string, string | undefined>();
  /** Folders by a trait of theirs, such as `remote host/owner/name`. */
  private readonly byTrait = new Map<string, Set<string>>();
  /** For a relative path and a line, the folders whose file has it. */
  private readonly byLine = new Map<string, Map<string, string[]>>();
  private readonly sets = new WeakMap<string[], Set<string>>();

  /** `listings` are folders' entries that the caller has already read, as `walkFolders` gives them. */
  constructor(folders: readonly string[], private readonly listings = new Map<string, Deno.DirEntry[]>()) {
    this.everywhere = { folders: [...new Set(folders)] };
    const add = (folder: string, kind: string, values: string[]) => {
      for (const trait of values.map((value) => `${kind} ${value}`)) {
        this.byTrait.set(trait, (this.byTrait.get(trait) ?? new Set<string>()).add(folder));
      }
    };
    for (const folder of this.everywhere.folders) {
      add(folder, "name", [leafOf(folder).toLowerCase()]);
      this.words.set(folder, SPARE_COPY.test(leafOf(folder)) ? [] : wordsOf(folder));
      add(folder, "word", this.words.get(folder)!);
      add(folder, "within", [this.checkoutOf(folder) ?? []].flat());
    }
    for (const checkout of new Set(this.everywhere.folders.flatMap((folder) => this.checkoutOf(folder) ?? []))) {
      const { remotes, commits, branches } = traitsOf(checkout);
      add(checkout, "remote", remotes);
      add(checkout, "commit", commits);
      add(checkout, "branch", branches.filter((name) => !COMMON_BRANCHES.includes(name)));
    }
  }

  /** Looks for the lines of all this evidence at once, so that each file is read once and not for every `rank`. */
  prepare(evidence: readonly Evidence[]): void {
    for (const [file, group] of Map.groupBy(evidence.flatMap(({ lines }) => [...lines]), ([file]) => file)) {
      const known = this.byLine.get(file) ?? new Map<string, string[]>();
      const sought = new Set(group.flatMap(([, lines]) => lines).filter((line) => !known.has(line)));
      this.byLine.set(file, known);
      for (const line of sought) known.set(line, []);
      for (const folder of sought.size > 0 ? this.holdersOf(file) : []) {
        const path = join(folder, file);
        const text = attempt(() => stat(path)?.isFile && textOf({ path, limit: BYTES_READ }));
        const present = text ? text.split("\n").map((line) => line.trim()).filter((line) => sought.has(line)) : [];
        for (const line of new Set(present)) known.get(line)!.push(folder);
      }
    }
  }

  /** The folders that anything speaks for, best first. */
  rank(evidence: Evidence, { limit = 8, hints = [] as readonly Hint[] } = {}): Candidate[] {
    this.prepare([evidence]);
    const found = new Map<string, Candidate>();
    const award = (...[path, points, reason]: Hint) => {
      const candidate = found.get(path);
      if (!candidate) return void found.set(path, { path, score: points, reasons: [reason] });
      candidate.score += points;
      candidate.reasons.push(reason);
    };
    // A subfolder shares its checkout's traits, so its files and name decide between the two.
    const inGit = Map.groupBy(this.byGit(evidence), ([checkout]) => checkout);
    const named = [...this.byName(evidence)];
    const among = this.contenders(evidence, [
      ...[...named, ...hints.filter(([, points]) => points > 0)].map(([folder]) => folder),
      ...inGit.keys().flatMap((checkout) => [checkout, ...this.having("within", checkout)]),
    ]);
    for (const hint of [...this.byFiles(evidence, among), ...this.byContent(evidence, among), ...named]) award(...hint);
    for (const hint of hints) if (hint[1] > 0 || found.has(hint[0])) award(...hint);
    for (const folder of inGit.size > 0 ? new Set([...found.keys(), ...inGit.keys()]) : []) {
      for (const [, points, reason] of inGit.get(this.checkoutOf(folder)!) ?? []) award(folder, points, reason);
    }
    const shortlist = best([...found.values()], Math.max(SHORTLIST, limit));
    for (const { path } of shortlist) for (const hint of this.byAge(evidence, path)) award(...hint);
    return shortlist.map((candidate) => ({ ...candidate, score: Math.round(candidate.score * 100) / 100 }))
      .filter(({ score }) => score > 0).sort(bestFirst).slice(0, limit);
  }

  /** Gives a function that narrows the holders of something common to the folders that are worth scoring. */
  private contenders({ files, lines }: Evidence, known: string[]): Among {
    const holders = [
      ...files.map((file) => this.holdersOf(file)),
      ...[...lines].flatMap(([file, texts]) => texts.map((line) => this.byLine.get(file)!.get(line)!)),
    ].filter(({ length }) => length > 0).sort((a, b) => a.length - b.length);
    const contenders = new Set([...known, ...holders.filter(({ length }, i) => length <= COMMON || i === 0).flat()]);
    return (folders) => {
      if (folders.length <= COMMON) return folders;
      if (!this.sets.has(folders)) this.sets.set(folders, new Set(folders));
      return contenders.intersection(this.sets.get(folders)!);
    };
  }

  /** A file that few folders have says more than a README. */
  private *byFiles({ files }: Evidence, among: Among): Generator<Hint> {
    const tallies = new Map<string, { present: number; rare: number; weight: number }>();
    for (const file of files) {
      const holders = this.holdersOf(file);
      for (const folder of among(holders)) {
        if (!tallies.has(folder)) tallies.set(folder, { present: 0, rare: 0, weight: 0 });
        const tally = tallies.get(folder)!;
        tally.present++;
        tally.weight += 1 / holders.length;
        if (holders.length === 1) tally.rare++;
      }
    }
    const contested = this.everywhere.folders.length > 1;
    for (const [folder, { present, rare, weight }] of tallies) {
      const points = POINTS.files * present / files.length + POINTS.rareFiles * weight / (weight + 2);
      yield [folder, points, `files ${present}/${files.length}`];
      if (rare > 0 && contested) yield [folder, 0, `only-here ${rare}`];
    }
  }

  private *byName({ folder: old }: Evidence): Generator<Hint> {
    const same = this.having("name", leafOf(old).toLowerCase());
    const words = wordsOf(old);
    for (const folder of same) yield [folder, POINTS.name, "leaf-name"];
    for (const folder of new Set(words.flatMap((word) => [...this.having("word", word)])).difference(same)) {
      const theirs = this.words.get(folder)!;
      const shared = words.filter((word) => theirs.includes(word)).length;
      const likeness = 2 * shared / (words.length + theirs.length);
      if (likeness < 0.5) continue;
      yield [folder, 0.75 * POINTS.name * likeness ** 2, "similar-name"];
    }
  }

  private *byGit({ remotes, commits, branches }: Evidence): Generator<Hint> {
    for (const [kind, values] of [["remote", remotes], ["commit", commits], ["branch", branches]] as const) {
      const pairs = values.flatMap((value) => [...this.having(kind, value)].map((checkout) => ({ checkout, value })));
      for (const [checkout, shared] of Map.groupBy(pairs, ({ checkout }) => checkout)) {
        // A second clone has the older commits, and only the folder itself has them all.
        const share = (1 + shared.length / values.length) / 2;
        yield [checkout, POINTS[kind] * share, `git-${kind} ${shared[0].value}`];
      }
    }
  }

  /** A line that many folders have, such as a template's, says little. */
  private *byContent({ lines }: Evidence, among: Among): Generator<Hint> {
    const tallies = new Map<string, { files: Set<string>; weight: number }>();
    for (const [file, texts] of lines) {
      for (const holders of texts.map((line) => this.byLine.get(file)!.get(line)!)) {
        for (const folder of among(holders)) {
          if (!tallies.has(folder)) tallies.set(folder, { files: new Set(), weight: 0 });
          tallies.get(folder)!.files.add(file);
          tallies.get(folder)!.weight += 1 / holders.length;
        }
      }
    }
    for (const [folder, { files, weight }] of tallies) {
      yield [folder, POINTS.content * weight / (weight + 1), `content ${files.size}/${lines.size}`];
    }
  }

  /** A move keeps a folder's birth time, and a copy does not. */
  private *byAge({ began }: Evidence, folder: string): Generator<Hint> {
    const born = attempt(() => stat(folder))?.birthtime?.getTime();
    if (born && began && born <= began) yield [folder, POINTS.older, "old-enough"];
  }

  private having(kind: string, value: string): Set<string> {
    return this.byTrait.get(`${kind} ${value}`) ?? new Set();
  }

  /** One listing for each folder on the way answers for every file and every orphan. */
  private holdersOf(file: string): string[] {
    let holders: Holders | undefined = this.everywhere;
    let above = "";
    for (const name of file.split("/")) {
      if (!holders.below) {
        const below = holders.below = new Map<string, Holders>();
        for (const folder of holders.folders) {
          for (const entry of this.entriesOf(join(folder, above))) {
            const key = entry.name.normalize();
            if (!below.has(key)) below.set(key, { folders: [] });
            below.get(key)!.folders.push(folder);
          }
        }
      }
      holders = holders.below.get(name.normalize());
      if (!holders) return [];
      above = join(above, name);
    }
    return holders.folders;
  }

  private entriesOf(folder: string): Deno.DirEntry[] {
    if (!this.listings.has(folder)) this.listings.set(folder, attempt(() => list(folder)) ?? []);
    return this.listings.get(folder)!;
  }

  private checkoutOf(folder: string): string | undefined {
    if (!this.checkouts.has(folder)) {
      const here = this.listings.get(folder)?.some(({ name }) => name === ".git") ?? isRepository(folder);
      this.checkouts.set(
        folder,
        here ? folder : dirname(folder) === folder ? undefined : this.checkoutOf(dirname(folder)),
      );
    }
    return this.checkouts.get(folder);
  }
}

/** Thousands of folders can have a README, and sorting plain numbers is far cheaper than sorting them all. */
function best(candidates: Candidate[], count: number): Candidate[] {
  const least = new Float64Array(candidates.map(({ score }) => score)).sort().at(-count) ?? -Infinity;
  return candidates.filter(({ score }) => score >= least).sort(bestFirst).slice(0, count);
}

function bestFirst(a: Candidate, b: Candidate): number {
  return b.score - a.score || a.path.length - b.path.length || compareText(a.path, b.path);
}

/** The last component of a path of any system. */
export function leafOf(path: string): string {
  return basename(path.replaceAll("\\", "/"));
}

function wordsOf(folder: string): string[] {
  const spaced = leafOf(folder).replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return [...new Set(spaced.match(/[\p{L}\p{N}]{2,}/gu))];
}
