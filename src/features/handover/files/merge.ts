import { posix } from "node:path";
import { parentsOf } from "../../trees/names.ts";
import { sameContent, type Tree } from "./tree.ts";

/** One change to the folder here. Whatever it replaces or removes is set aside first. */
export type Action =
  /** Brings the other machine's `name` to `to`. */
  | { do: "take"; name: string; to: string; mode: number }
  | { do: "remove"; name: string }
  | { do: "chmod"; name: string; mode: number }
  /** Brings the other machine's `name` only as far as the files that are set aside. */
  | { do: "keep"; name: string };

export interface Conflict {
  name: string;
  kept: "both" | "here" | "there";
  /** Where the other machine's version is, if both are kept. */
  copy?: string;
  /** The side that had deleted it. */
  deleted?: "here" | "there";
}

export interface Sides {
  base: Tree;
  here: Tree;
  there: Tree;
}

export interface MergeOptions {
  prefer?: "here" | "there";
  /** Goes into the name of a second version: `from box 2027-01-02`. */
  label: string;
  /** Folders here that hold something which is no part of the merge, and so must stay folders. */
  pinned?: ReadonlySet<string>;
  /** What is equal for two names that this machine's disk takes for one. */
  keyOf?(name: string): string;
}

/** The three-way merge by content of some names. A change always outlives a deletion, unless a side is preferred. */
export function planMerge(
  { base, here, there }: Sides,
  names: Iterable<string>,
  { prefer, label, pinned = new Set(), keyOf = String }: MergeOptions,
): { actions: Action[]; conflicts: Conflict[] } {
  const actions: Action[] = [];
  const conflicts: Conflict[] = [];
  const sorted = [...new Set(names)].sort();
  const busyFolders = (side: Tree) =>
    new Set(sorted.filter((name) => side.has(name) && !sameContent(side.get(name), base.get(name))).flatMap(parentsOf));
  const busyHere = busyFolders(here);
  const busyThere = busyFolders(there);
  /** Names whose clash was settled as a whole, with where the other machine's version goes, if anywhere. */
  const settled = new Map<string, string | undefined>();
  const stays = (name: string) =>
    there.has(name) || pinned.has(name) || busyHere.has(name) || !sameContent(here.get(name), base.get(name));
  const occupied = new Set(here.keys().filter(stays).map(keyOf));
  const place = (name: string, to: string | undefined) => {
    const entry = there.get(name);
    if (!entry || (to !== undefined && to !== name && sameContent(here.get(to), entry))) return;
    actions.push(to === undefined ? { do: "keep", name } : { do: "take", name, to, mode: entry.mode });
  };

  for (const name of sorted) {
    const was = base.get(name);
    const ours = here.get(name);
    const theirs = there.get(name);
    const above = parentsOf(name).find((parent) => settled.has(parent));
    if (above !== undefined) {
      place(name, settled.get(above)?.concat(name.slice(above.length)));
      continue;
    }
    // A folder stands for all in it when the other side has put something else in its place.
    const reshaped = ours && theirs && ours.kind !== theirs.kind;
    const changedHere = !sameContent(ours, was) || (reshaped && (busyHere.has(name) || pinned.has(name)));
    const changedThere = !sameContent(theirs, was) || (reshaped && busyThere.has(name));
    const mode = ours && !reshaped && (ours.mode !== was?.mode) && (was || sameContent(ours, theirs))
      ? ours.mode
      : theirs?.mode ?? 0;

    if (sameContent(ours, theirs) || !changedThere) {
      if (ours && theirs && !reshaped && ours.mode !== mode) actions.push({ do: "chmod", name, mode });
    } else if (!ours && occupied.has(keyOf(name))) {
      const copy = copyName(name, label, here, there);
      conflicts.push({ name, kept: "both", copy });
      settled.set(name, copy);
      place(name, copy);
    } else if (!changedHere) {
      if (theirs) occupied.add(keyOf(name));
      actions.push(theirs ? { do: "take", name, to: name, mode } : { do: "remove", name });
      if (reshaped) settled.set(name, name);
    } else if (!theirs) {
      conflicts.push({ name, kept: prefer ?? "here", deleted: "there" });
      if (prefer === "there") actions.push({ do: "remove", name });
    } else {
      const kept = prefer === "there" && pinned.has(name) ? "both" : prefer ?? (ours ? "both" : "there");
      const copy = kept === "both" ? copyName(name, label, here, there) : undefined;
      const to = kept === "there" ? name : copy;
      conflicts.push({ name, kept, copy, deleted: ours ? undefined : "here" });
      settled.set(name, to);
      place(name, to);
    }
  }
  return { actions, conflicts };
}

const LONGEST_NAME = 255;

/** A free name, or the one that a cut run has already given this very version. */
function copyName(name: string, label: string, here: Tree, there: Tree): string {
  const { dir, name: stem, ext } = posix.parse(name);
  const entry = there.get(name)!;
  for (let n = 1;; n++) {
    const tail = ` (${label}${n > 1 ? ` ${n}` : ""})${ext.slice(0, 32)}`;
    const letters = [...stem];
    while (new TextEncoder().encode(letters.join("") + tail).length > LONGEST_NAME) letters.pop();
    const copy = posix.join(dir, letters.join("") + tail);
    const isEarlierCopy = entry.kind !== "folder" && sameContent(here.get(copy), entry);
    if (!there.has(copy) && (!here.has(copy) || isEarlierCopy)) return copy;
  }
}
