import { labelOf, type Snapshot, tabsOf } from "../../features/workspace/snapshot.ts";
import type { Prompts } from "../contract/frontend.ts";
import { agentIn, summaryLine } from "./show.ts";

export interface Selection {
  snapshot: Snapshot;
  /** The tabs' numbers, from 1. Without them, every tab. */
  numbers?: number[];
}

/** Has the user choose a snapshot, with the usual one first, and then its tabs. Undefined if they back out. */
export async function pick(prompts: Prompts, all: Snapshot[], usual: Snapshot): Promise<Selection | undefined> {
  const offered = [usual, ...all.filter((other) => other !== usual)];
  const snapshots = offered.map((value) => ({ value, label: summaryLine(value) }));
  const snapshot = await prompts.select("Which snapshot?", snapshots);
  if (!snapshot) return undefined;
  const tabs = tabsOf(snapshot).map((tab, i) => ({
    value: i + 1,
    label: `${labelOf(tab)}: ${tab.panes.map(agentIn).join(", ")}`,
  }));
  const numbers = await prompts.selectMany("Which tabs?", tabs, tabs.map(({ value }) => value));
  return numbers?.length ? { snapshot, numbers } : undefined;
}
