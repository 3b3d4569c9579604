import { PathMap } from "../../base/path_map.ts";
import type { Spelling } from "../../base/spelling.ts";
import type { Context } from "../../projects/context.ts";
import { Owners } from "../../projects/owners.ts";
import type { State } from "../../projects/state.ts";
import { type Entry, folderUnder, itemKey } from "./entries.ts";
import { knownMoves } from "./lineage.ts";
import { type LatestSnapshot, settledIn } from "./snapshots.ts";

/** A session or a piece of folder state in the archive, and where it belongs today. */
export interface Archived {
  snapshot: Pick<LatestSnapshot, "key" | "project" | "folder" | "stamp">;
  /** The latest version. */
  entry: Entry;
  /** Earlier versions that hold something which the latest lacks, newest first. */
  earlier: Entry[];
  /** The tracked project that it belongs to, or did when it was archived. */
  project?: string;
  /** Where the entry's `root` is today. */
  root: string;
  /** Where the item's own folder is today. */
  folder: string;
}

/** What some snapshots hold, each item once, and in the project that has it now. */
export function catalog(
  context: Context,
  state: State,
  snapshots: readonly (Archived["snapshot"] & Pick<LatestSnapshot, "entries">)[],
): Archived[] {
  const { spelling } = context.platform;
  const owners = new Owners(state, spelling);
  const settled = settledIn(snapshots, spelling);
  const followed = follower(context);

  const items = snapshots.flatMap((snapshot) => {
    const own = snapshot.entries.filter((entry) => entry.state !== "moved" || !settled.has(itemKey(entry, spelling)));
    return [...Map.groupBy(own, (entry) => itemKey(entry, spelling, snapshot.folder)).values()].map((versions) => {
      const [entry, ...earlier] = versions.sort((a, b) =>
        Number(a.state === "earlier") - Number(b.state === "earlier") || b.at - a.at
      );
      const root = snapshot.project === undefined
        ? followed(entry)
        : owners.folderOf(snapshot.project) ?? snapshot.folder;
      const folder = folderUnder(entry, root, spelling);
      return {
        snapshot,
        entry,
        earlier,
        root,
        folder,
        project: snapshot.project ?? owners.places.around(folder)?.project,
      };
    });
  });
  return withStrayVersionsJoined(items, spelling);
}

/** An item that has passed to another project leaves its earlier versions behind. They belong with it. */
function withStrayVersionsJoined(items: Archived[], spelling: Spelling): Archived[] {
  const { strays = [], whole = [] } = Object.groupBy(
    items,
    ({ entry }) => entry.state === "earlier" ? "strays" : "whole",
  );
  if (strays.length === 0) return whole;
  const byKey = new Map(whole.map((item) => [itemKey(item.entry, spelling), item]));
  for (const stray of strays) {
    const item = byKey.get(itemKey(stray.entry, spelling, stray.root)) ?? byKey.get(itemKey(stray.entry, spelling));
    if (item) item.earlier.push(stray.entry, ...stray.earlier);
    else if (!stray.entry.sideFiles) whole.push(stray);
  }
  return whole;
}

/** Gives where an entry's root is today. A folder that was not tracked then may have been since, and moved. */
function follower(context: Context): (entry: Entry) => string {
  const { spelling } = context.platform;
  const known = new Map<string, string>();
  let operations: { at: number; paths: PathMap }[] | undefined;
  return ({ root, at }) => {
    // The moves of one operation apply as one.
    operations ??= [...Map.groupBy(knownMoves(context), (move) => move.operation ?? move.at).values()]
      .map((moves) => ({ at: moves[0].at, paths: new PathMap(moves, spelling) }));
    const first = operations.findIndex((operation) => operation.at >= at);
    const key = `${first} ${root}`;
    if (first < 0) return root;
    if (!known.has(key)) known.set(key, operations.slice(first).reduce((path, { paths }) => paths.apply(path), root));
    return known.get(key)!;
  };
}
