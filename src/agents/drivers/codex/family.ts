import type { Row } from "../../../base/sqlite.ts";
import type { Step, Unit } from "../../../plan/steps.ts";
import type { Store } from "../../contract/agent.ts";
import { sqlSteps } from "../../shared/rows.ts";
import type { CodexHistory, Rollout } from "./history.ts";
import { openDatabase, writerLock } from "./layout.ts";
import type { Reshaper, Shape } from "./reshape.ts";

/** The files of a store and how they depend on each other, whichever projects they belong to. */
export class Families {
  private readonly byId = new Map<string, Rollout>();
  private readonly children: Map<string | undefined, Rollout[]>;

  constructor({ rollouts = [] }: CodexHistory) {
    // Codex reads the plain file where a compressed one lies beside it.
    for (const rollout of rollouts) if (!rollout.zstd || !this.byId.has(rollout.id)) this.byId.set(rollout.id, rollout);
    this.children = Map.groupBy(rollouts, ({ base }) => base?.rollout);
  }

  rollout(id: string): Rollout | undefined {
    return this.byId.get(id);
  }

  /** The files that a file takes turns from, nearest first. */
  ancestors(rollout: Pick<Rollout, "base">): Rollout[] {
    const found: Rollout[] = [];
    for (let next; (next = this.byId.get((found.at(-1) ?? rollout).base?.rollout ?? "")) && !found.includes(next);) {
      found.push(next);
    }
    return found;
  }

  /** The files that take turns from any of these, directly or not. */
  dependants(ids: readonly string[]): Rollout[] {
    const found = new Set(ids.flatMap((id) => this.children.get(id) ?? []));
    for (const { id } of found) for (const child of this.children.get(id) ?? []) found.add(child);
    return [...found];
  }
}

/** The steps and locks that bring files in the store, and the cached offsets into them, into their new shape. */
export function rewriteInPlace(store: Store, shapes: Map<Rollout, Shape>): Required<Pick<Unit, "steps" | "locks">> {
  const changed = [...shapes].filter(([, { edits }]) => edits.length > 0);
  using cache = shapes.size > 0 ? openDatabase(store, "thread_history") : undefined;
  // Also for files that need no edit: an interrupted run may have rewritten them already.
  const changes = [...shapes].flatMap(([{ id: thread_id }, shape]) => {
    const moved = (row: Row, column: string, ordinal: unknown, side: 0 | 1): Row =>
      typeof row[column] === "number"
        ? { [column]: shape.span(ordinal as number)?.[side] ?? shape.shift(row[column]) }
        : {};
    const turns = cache?.rows("thread_turns", { thread_id }).map((row) => ({
      update: "thread_turns",
      key: { thread_id, turn_id: row.turn_id },
      set: {
        ...moved(row, "rollout_byte_offset", row.rollout_ordinal, 0),
        ...moved(row, "rollout_end_byte_offset", row.rollout_end_ordinal, 1),
      },
    }));
    const next = cache?.rows("thread_history_projection_state", { thread_id }).map((row) => ({
      update: "thread_history_projection_state",
      key: { thread_id, next_rollout_ordinal: row.next_rollout_ordinal },
      set: moved(row, "next_rollout_byte_offset", Number(row.next_rollout_ordinal) - 1, 1),
    }));
    return [...turns ?? [], ...next ?? []].filter(({ set }) => Object.keys(set).length > 0);
  });
  return {
    steps: [
      ...changed.map(([{ path, zstd, size }, { edits }]): Step => ({
        do: "splice",
        path,
        edits,
        zstd,
        size,
      })),
      ...sqlSteps(cache?.path, changes),
    ],
    locks: changed.map(([{ session }]) => writerLock(store, session)),
  };
}

/** The shapes of those dependants whose offsets change. The others are not even read. */
export function displaced(reshaper: Reshaper, dependants: Rollout[]): [Rollout, Shape][] {
  return dependants.filter((file) => reshaper.baseOffset(file) !== file.base?.offset)
    .map((file) => [file, reshaper.shapeOf(file)]);
}

/** Drops the cached turns of files, which Codex builds again when the session is resumed. */
export function forgetTurns(store: Store, rollouts: readonly Rollout[]): Step[] {
  using cache = rollouts.length > 0 ? openDatabase(store, "thread_history") : undefined;
  const tables = ["thread_items", "thread_turns", "thread_history_projection_state"];
  return sqlSteps(
    cache?.path,
    rollouts.flatMap(({ id }) => tables.map((table) => ({ delete: table, key: { thread_id: id } }))),
  );
}
