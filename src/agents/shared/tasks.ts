import type { Step, Unit } from "../../plan/steps.ts";
import type { Move, Session, Task } from "../contract/agent.ts";

type Planned = Step[] | Unit;

const asUnit = (planned: Planned): Unit => Array.isArray(planned) ? { steps: planned } : planned;

/** One task for all of these moves or arrivals, or none if there are none. */
export function oneTask<T extends { item: object }>(work: T[], plan: (work: T[]) => Planned): Task[] {
  return work.length > 0 ? [{ items: work.map(({ item }) => item), plan: () => asUnit(plan(work)) }] : [];
}

/** A task for each move or arrival. */
export function taskEach<T extends { item: object }>(work: T[], plan: (one: T) => Planned): Task[] {
  return work.flatMap((one) => oneTask([one], () => plan(one)));
}

/** A task for each item. */
export function taskPerItem<T extends object>(items: T[], plan: (item: T) => Planned): Task[] {
  return taskEach(items.map((item) => ({ item })), ({ item }) => plan(item));
}

/** A task for each session id. Another tool's copy can leave two sessions with one id, and they may trade places. */
export function taskPerId<S extends Session>(moves: Move<S>[], plan: (sameId: Move<S>[]) => Planned): Task[] {
  return [...Map.groupBy(moves, ({ item }) => item.id).values()].flatMap((sameId) => oneTask(sameId, plan));
}

export function setAside(...paths: string[]): Step[] {
  return paths.map((path) => ({ do: "set-aside", path }));
}
