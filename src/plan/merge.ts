import { dirname, join } from "node:path";
import { list, lstat } from "../base/files.ts";
import type { PathPair } from "../base/path_map.ts";
import { asBuffer, chunks, type Source } from "../base/source.ts";
import type { Step } from "./steps.ts";

/**
 * Steps that move files and folders to their targets, as one batch: swaps and chains work, a folder joins one that is
 * already there file by file, and a file that clashes is set aside. Pairs whose source does not exist are skipped.
 */
export function moveAll(pairs: readonly PathPair[]): Step[] {
  // `at` is where the source is at that point of the plan, `from` where it is on disk now.
  const waiting = new Map(
    pairs.filter(({ from, to }) => from !== to && lstat(from)).map(({ from, to }) => [from, { from, at: from, to }]),
  );
  // What each path will hold, named by where that is on disk now. Null: it will have been moved away.
  const planned = new Map<string, string | null>();
  const onDisk = (path: string): string | undefined => {
    for (let above = path; above !== dirname(above); above = dirname(above)) {
      const holder = planned.get(above);
      if (holder !== undefined) return holder === null ? undefined : holder + path.slice(above.length);
    }
    return path;
  };
  const steps: Step[] = [];
  const place = (from: string, at: string, to: string): void => {
    const there = onDisk(to);
    const ours = lstat(from)!;
    const theirs = there === undefined ? undefined : lstat(there);
    if (!theirs || (theirs.ino === ours.ino && there!.toLowerCase() === from.toLowerCase())) {
      steps.push({ do: "move", from: at, to });
      planned.set(to, from);
    } else if (ours.isDirectory && theirs.isDirectory) {
      for (const { name } of list(from)) place(join(from, name), join(at, name), join(to, name));
      steps.push({ do: "prune", path: at });
    } else {
      const redundant = ours.isFile && theirs.isFile && sameBytes({ path: from }, { path: there });
      steps.push({ do: "set-aside", path: at, redundant });
    }
  };
  while (waiting.size > 0) {
    const next = waiting.values().find(({ to }) => !waiting.has(to)) ?? waiting.values().next().value!;
    waiting.delete(next.at);
    if (waiting.has(next.to)) {
      const parked = `${next.at}.aht-${crypto.randomUUID().slice(0, 8)}`;
      steps.push({ do: "move", from: next.at, to: parked });
      waiting.set(parked, { ...next, at: parked });
    } else place(next.from, next.at, next.to);
    planned.set(next.at, null);
  }
  return steps;
}

/** Sources of different kinds come in pieces of different sizes, so the pieces cannot be compared one to one. */
export function sameBytes(a: Source, b: Source): boolean {
  const theirs = chunks(b);
  try {
    let held: Uint8Array | undefined = theirs.next().value;
    for (let piece of chunks(a)) {
      while (piece.length > 0) {
        if (!held) return false;
        const length = Math.min(piece.length, held.length);
        if (!asBuffer(piece.subarray(0, length)).equals(held.subarray(0, length))) return false;
        piece = piece.subarray(length);
        held = length < held.length ? held.subarray(length) : theirs.next().value;
      }
    }
    return held === undefined;
  } finally {
    theirs.return(undefined);
  }
}
