// Pairs the lines of two versions of a file.
import { diffArrays } from "diff/lib/diff/array.js";
import { countsOf, isTrivial } from "./lines.ts";

/** The index of a line in the earlier version, and of the same line in the later one. */
export type Pair = [earlier: number, later: number];

type Keys = readonly string[];

/** So many telling lines in a row are no coincidence, even if each is also found elsewhere. */
export const TELLING_RUN = 3;

/** Pairs some lines of two texts. */
type Pairing = (earlier: Keys, later: Keys) => Pair[];

/** Trivial lines come last, since a diff would give up a telling line to pair two braces. */
const PAIRINGS: Pairing[] = [
  (earlier, later) => commonLines(earlier, later, (key) => !isTrivial(key)),
  rewrappedLines,
  (earlier, later) => commonLines(earlier, later, () => true),
];
const OPENS_A_BLOCK = /[{([]$|^\/\*+$/;

/** In order. Where a formatter has joined or split lines, one line is in several pairs. */
export function align(earlier: Keys, later: Keys): Pair[] {
  const pairs: Pair[] = [];
  const pairWithin = (start: Pair, end: Pair, round: number): void => {
    const { head, tail } = commonEnds(earlier, later, start, end);
    for (let i = 0; i < head; i++) pairs.push([start[0] + i, start[1] + i]);
    pairMiddle([start[0] + head, start[1] + head], [end[0] - tail, end[1] - tail], round);
    for (let i = tail; i > 0; i--) pairs.push([end[0] - i, end[1] - i]);
  };
  const pairMiddle = (start: Pair, end: Pair, round: number): void => {
    if (round === PAIRINGS.length || start[0] >= end[0] || start[1] >= end[1]) return;
    let next = start;
    for (const [from, to] of PAIRINGS[round](earlier.slice(start[0], end[0]), later.slice(start[1], end[1]))) {
      const pair: Pair = [start[0] + from, start[1] + to];
      pairWithin(next, pair, round + 1);
      pairs.push(pair);
      next = [pair[0] + 1, pair[1] + 1];
    }
    pairWithin(next, end, round + 1);
  };
  pairWithin([0, 0], [earlier.length, later.length], 0);
  return pairs;
}

/** The same across changes that nobody recorded, so without the lines that may be alike by chance. */
export function alignSafely(earlier: Keys, later: Keys): Pair[] {
  const pairs = align(earlier, later);
  const runs = runsOf(pairs);
  const isAllAlike = runs.length === 1 && pairs[0].every((index) => index === 0) &&
    pairs.at(-1)![0] === earlier.length - 1 && pairs.at(-1)![1] === later.length - 1;
  if (isAllAlike) return pairs;
  let counts: Map<string, number>[] | undefined;
  const isUnique = ([from, to]: Pair) => {
    counts ??= [countsOf(earlier), countsOf(later)];
    return counts[0].get(earlier[from]) === 1 && counts[1].get(later[to]) === 1;
  };
  return runs.filter((run) => {
    const telling = run.values().filter(([from]) => !isTrivial(earlier[from])).take(TELLING_RUN).toArray();
    return telling.length === TELLING_RUN || telling.some(isUnique);
  }).flat();
}

function runsOf(pairs: readonly Pair[]): Pair[][] {
  const runs: Pair[][] = [];
  pairs.forEach((pair, i) => {
    const follows = i > 0 && pair[0] - pairs[i - 1][0] <= 1 && pair[1] - pairs[i - 1][1] <= 1;
    if (follows) runs.at(-1)!.push(pair);
    else runs.push([pair]);
  });
  return runs;
}

/** How many lines two stretches share at each end. A line that could count for either goes with its block. */
function commonEnds(earlier: Keys, later: Keys, start: Pair, end: Pair): { head: number; tail: number } {
  const shorter = Math.min(end[0] - start[0], end[1] - start[1]);
  let tail = 0;
  while (tail < shorter && earlier[end[0] - tail - 1] === later[end[1] - tail - 1]) tail++;
  const closes = (key: string) => isTrivial(key) && !OPENS_A_BLOCK.test(key);
  while (tail > 0 && closes(earlier[end[0] - tail])) tail--;
  let head = 0;
  while (head < shorter - tail && earlier[start[0] + head] === later[start[1] + head]) head++;
  return { head, tail };
}

/** The time of a diff grows with the square of the differences, so lines that only one side has are left out of it. */
function commonLines(earlier: Keys, later: Keys, isWanted: (key: string) => boolean): Pair[] {
  const shared = new Set(new Set(earlier).intersection(new Set(later)).values().filter(isWanted));
  if (shared.size === 0) return [];
  const [from, to] = [earlier, later].map((keys) => [...keys.keys()].filter((index) => shared.has(keys[index])));
  const pairs: Pair[] = [];
  let i = 0;
  let j = 0;
  for (const { added, removed, count } of diffArrays(from.map((at) => earlier[at]), to.map((at) => later[at]))) {
    for (let k = 0; k < count && !added && !removed; k++) pairs.push([from[i + k], to[j + k]]);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return pairs;
}

/** The groups of lines that differ only in where they break. */
function rewrappedLines(earlier: Keys, later: Keys): Pair[] {
  const before = earlier.map(withoutLastComma);
  const after = later.map(withoutLastComma);
  const pairs: Pair[] = [];
  for (let i = 0; i < before.length; i++) {
    for (let j = (pairs.at(-1)?.[1] ?? -1) + 1; j < after.length; j++) {
      const group = rewrappedAt(before, after, [i, j]);
      if (!group) continue;
      for (const pair of group) pairs.push(pair);
      i = group.at(-1)![0];
      break;
    }
  }
  return pairs;
}

/** A formatter that splits a list also puts a comma after its last item. */
function withoutLastComma(key: string): string {
  return key.endsWith(",") ? key.slice(0, -1) : key;
}

function rewrappedAt(earlier: Keys, later: Keys, [from, to]: Pair): Pair[] | undefined {
  let before = earlier[from];
  let after = later[to];
  if (before === after || before[0] !== after[0]) return undefined;
  const pairs: Pair[] = [[from, to]];
  while (before !== after) {
    if (before.startsWith(after) && to + 1 < later.length) after = continued(after, later[++to], before);
    else if (after.startsWith(before) && from + 1 < earlier.length) before = continued(before, earlier[++from], after);
    else return undefined;
    pairs.push([from, to]);
  }
  return isTrivial(before) ? undefined : pairs;
}

/** A line with its next one, and with a comma between them if the other version has one there. */
function continued(line: string, next: string, other: string): string {
  return other[line.length] === "," && !next.startsWith(",") ? `${line},${next}` : line + next;
}
