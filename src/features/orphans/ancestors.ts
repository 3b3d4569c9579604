import { dirname } from "node:path";
import type { Spelling } from "../../base/spelling.ts";
import { isFolder, type Orphan } from "./find.ts";
import { leafOf } from "./folder_survey.ts";

/** One renamed folder that accounts for several orphans. */
export interface Fix {
  from: string;
  to: string;
  /** Their old paths. */
  orphans: string[];
  sessions: number;
}

const CANDIDATES_ASKED = 3;
const POINTS = 1.5;

/** Finds renamed ancestors, and credits each orphan's folder below the new name. */
export function commonAncestors(orphans: readonly Orphan[], spelling: Spelling): Fix[] {
  const proposals = new Map<string, { from: string; to: string; weight: number }>();
  for (const { orig_path, candidates } of orphans) {
    for (const { path, score } of candidates.slice(0, CANDIDATES_ASKED)) {
      for (let from = orig_path, to = path; !isFolder(from); from = dirname(from), to = dirname(to)) {
        const key = `${from}\0${to}`;
        proposals.set(key, { from, to, weight: (proposals.get(key)?.weight ?? 0) + score });
        if (leafOf(from) !== leafOf(to) || dirname(from) === from) break;
      }
    }
  }
  const fixes: Fix[] = [];
  const open = new Set(orphans);
  const below = new Map<string, Orphan[]>();
  const strongest = [...proposals.values()].sort((a, b) => b.weight - a.weight || b.from.length - a.from.length);
  for (const { from, to } of strongest) {
    if (!below.has(from)) below.set(from, orphans.filter(({ orig_path }) => spelling.contains(from, orig_path)));
    if (below.get(from)!.filter((orphan) => open.has(orphan)).length < 2) continue;
    const placeOf = ({ orig_path }: Orphan) => spelling.rebase(orig_path, from, to);
    const entryOf = (orphan: Orphan) => orphan.candidates.find(({ path }) => path === placeOf(orphan));
    const members = below.get(from)!.filter((orphan) => isFolder(placeOf(orphan)));
    // One command moves them all, so none may have a much better place.
    const fits = (orphan: Orphan) =>
      open.has(orphan) && (orphan.candidates[0]?.score ?? 0) < (entryOf(orphan)?.score ?? 0) + POINTS;
    if (members.length < 2 || !members.every(fits)) continue;
    for (const orphan of members) {
      const { score = 0, reasons = [] } = entryOf(orphan) ?? {};
      const path = placeOf(orphan);
      const best = {
        path,
        score: Math.round((score + POINTS) * 100) / 100,
        reasons: [...reasons, "moved-with-ancestor"],
      };
      orphan.candidates = [best, ...orphan.candidates.filter((other) => other.path !== path)];
      open.delete(orphan);
    }
    const sessions = members.reduce((sum, { sessions }) => sum + sessions, 0);
    fixes.push({ from, to, orphans: members.map(({ orig_path }) => orig_path), sessions });
  }
  return fixes;
}
