import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { compareText } from "../../base/text.ts";
import type { Evidence } from "./evidence.ts";
import { FolderSurvey, leafOf, wordsOf } from "./folder_survey.ts";

export interface Candidate {
  path: string;
  score: number;
  reasons: string[];
}

/** What the caller knows about a folder beyond the evidence. Points can be negative. */
export type Hint = [folder: string, points: number, reason: string];

type Among = (folders: string[]) => Iterable<string>;

const POINTS = { files: 2, rareFiles: 3, content: 5, commit: 4, remote: 3, branch: 1, name: 1, older: 0.25 };
const SHORTLIST = 12;
/** What more folders than this have, such as a README, counts only for those that something else speaks for. */
const COMMON = 64;

/** Ranks a set of folders against evidence. It keeps what it has read, so make one for all that is to be matched. */
export class FolderRanking {
  private readonly survey: FolderSurvey;
  private readonly sets = new WeakMap<string[], Set<string>>();

  constructor(...surveyed: ConstructorParameters<typeof FolderSurvey>) {
    this.survey = new FolderSurvey(...surveyed);
  }

  /** Looks for the lines of all this evidence at once, so that each file is read once and not for every `rank`. */
  prepare(evidence: readonly Evidence[]): void {
    for (const [file, group] of Map.groupBy(evidence.flatMap(({ lines }) => [...lines]), ([file]) => file)) {
      this.survey.seekLines(file, group.flatMap(([, lines]) => lines));
    }
  }

  /** The folders that anything speaks for, best first. */
  rank(evidence: Evidence, { limit = 8, hints = [] as readonly Hint[] } = {}): Candidate[] {
    this.prepare([evidence]);
    const inGit = Map.groupBy(this.byGit(evidence), ([checkout]) => checkout);
    const named = [...this.byName(evidence)];
    const among = this.contenders(evidence, [
      ...[...named, ...hints.filter(([, points]) => points > 0)].map(([folder]) => folder),
      ...inGit.keys().flatMap((checkout) => [checkout, ...this.survey.having("within", checkout)]),
    ]);

    const found = new Map<string, Candidate>();
    award(found, [...this.byFiles(evidence, among), ...this.byContent(evidence, among), ...named]);
    award(found, hints.values().filter(([folder, points]) => points > 0 || found.has(folder)));
    // A subfolder shares its checkout's traits, so its files and name decide between the two.
    for (const folder of inGit.size > 0 ? new Set([...found.keys(), ...inGit.keys()]) : []) {
      const shared = inGit.get(this.survey.checkoutOf(folder)!) ?? [];
      award(found, shared.map(([, points, reason]) => [folder, points, reason]));
    }
    const shortlist = best([...found.values()], Math.max(SHORTLIST, limit));
    for (const { path } of shortlist) award(found, this.byAge(evidence, path));
    return shortlist.map((candidate) => ({ ...candidate, score: Math.round(candidate.score * 100) / 100 }))
      .filter(({ score }) => score > 0).sort(bestFirst).slice(0, limit);
  }

  /** Gives a function that narrows the holders of something common to the folders that are worth scoring. */
  private contenders({ files, lines }: Evidence, known: string[]): Among {
    const holders = [
      ...files.map((file) => this.survey.withFile(file)),
      ...[...lines].flatMap(([file, texts]) => texts.map((line) => this.survey.withLine(file, line))),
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
      const holders = this.survey.withFile(file);
      for (const folder of among(holders)) {
        if (!tallies.has(folder)) tallies.set(folder, { present: 0, rare: 0, weight: 0 });
        const tally = tallies.get(folder)!;
        tally.present++;
        tally.weight += 1 / holders.length;
        if (holders.length === 1) tally.rare++;
      }
    }
    const contested = this.survey.folders.length > 1;
    for (const [folder, { present, rare, weight }] of tallies) {
      const points = POINTS.files * present / files.length + POINTS.rareFiles * weight / (weight + 2);
      yield [folder, points, `files ${present}/${files.length}`];
      if (rare > 0 && contested) yield [folder, 0, `only-here ${rare}`];
    }
  }

  private *byName({ folder: old }: Evidence): Generator<Hint> {
    const same = this.survey.having("name", leafOf(old).toLowerCase());
    const words = wordsOf(old);
    for (const folder of same) yield [folder, POINTS.name, "leaf-name"];
    for (const folder of new Set(words.flatMap((word) => [...this.survey.having("word", word)])).difference(same)) {
      const theirs = this.survey.wordsInName(folder);
      const shared = words.filter((word) => theirs.includes(word)).length;
      const likeness = 2 * shared / (words.length + theirs.length);
      if (likeness < 0.5) continue;
      yield [folder, 0.75 * POINTS.name * likeness ** 2, "similar-name"];
    }
  }

  private *byGit({ remotes, commits, branches }: Evidence): Generator<Hint> {
    for (const [kind, values] of [["remote", remotes], ["commit", commits], ["branch", branches]] as const) {
      const pairs = values.flatMap((value) =>
        [...this.survey.having(kind, value)].map((checkout) => ({ checkout, value }))
      );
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
      for (const holders of texts.map((line) => this.survey.withLine(file, line))) {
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
}

function award(found: Map<string, Candidate>, hints: Iterable<Hint>): void {
  for (const [path, points, reason] of hints) {
    if (!found.has(path)) found.set(path, { path, score: 0, reasons: [] });
    const candidate = found.get(path)!;
    candidate.score += points;
    candidate.reasons.push(reason);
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
