import { isCancel, multiselect, select } from "@clack/prompts";
import { printable } from "../../base/text.ts";
import { labelOf, type Snapshot, tabsOf } from "../../features/workspace/snapshot.ts";
import { agentIn, summaryOf } from "./show.ts";

/** Has the user choose a snapshot and the numbers of its tabs. Undefined if they back out. */
export async function pick(
  all: Snapshot[],
  usual: Snapshot,
): Promise<{ snapshot: Snapshot; numbers: number[] } | undefined> {
  const snapshot = await select({
    message: "Which snapshot?",
    options: all.map((value) => ({ value, label: printable(summaryOf(value).join("  ")) })),
    initialValue: usual,
    maxItems: 12,
  });
  if (isCancel(snapshot)) return undefined;
  const options = tabsOf(snapshot).map((tab, i) => ({
    value: i + 1,
    label: printable(`${labelOf(tab)}: ${tab.panes.map(agentIn).join(", ")}`),
  }));
  const numbers = await multiselect({
    message: "Which tabs?",
    options,
    initialValues: options.map(({ value }) => value),
  });
  return isCancel(numbers) ? undefined : { snapshot, numbers };
}
