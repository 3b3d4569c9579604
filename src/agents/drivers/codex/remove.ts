import type { Store, Task } from "../../contract/agent.ts";
import { sqlSteps } from "../../shared/rows.ts";
import { setAside, taskPerItem } from "../../shared/tasks.ts";
import { Families, forgetTurns } from "./family.ts";
import type { CodexHistory } from "./history.ts";
import { openDatabase, writerLock } from "./layout.ts";

export function remove(store: Store, history: CodexHistory, { sessions, folders }: CodexHistory): Task[] {
  const families = new Families(history), leaving = new Set(sessions.map(({ id }) => id));
  return [
    ...taskPerItem(sessions, ({ id, rollouts }) => {
      const fork = families.dependants(rollouts.map(({ id }) => id)).find(({ session }) => !leaving.has(session));
      if (fork) throw new Error(`session ${fork.session} was forked from it and needs its turns`);
      using index = openDatabase(store, "state");
      return {
        steps: [
          ...setAside(...rollouts.map(({ path }) => path)),
          ...forgetTurns(store, rollouts),
          ...sqlSteps(index?.path, [{ delete: "threads", key: { id } }]),
        ],
        locks: [writerLock(store, id)],
      };
    }),
    // Codex's folder state is its own bookkeeping, and stays.
    { items: folders, plan: () => ({ steps: [] }) },
  ];
}
