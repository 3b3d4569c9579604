import { BadUsage } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import {
  type Restored,
  type RestoredPane,
  type RestoredTab,
  restoreWorkspace,
  usualSnapshot,
} from "../../features/workspace/restore.ts";
import { SnapshotStore } from "../../features/workspace/snapshot_store.ts";
import { tabsOf } from "../../features/workspace/snapshot.ts";
import {
  byPlace,
  type Drawing,
  lines,
  nextStep,
  paragraph,
  pathText,
  t,
  table,
  terminalPart,
} from "../contract/blocks.ts";
import { type Call, type EffectReport, rehearsedChange } from "../contract/work.ts";
import { pick, type Selection } from "./picker.ts";
import { agentIn, summaryLine, tabRows } from "./show.ts";
import { workspace } from "./specs.ts";
import { unseenPanes } from "./unseen.ts";

type WorkspaceCall = Call<typeof workspace>;

const ACTIONS: Record<RestoredPane["action"], string> = {
  resume: "resume",
  start: "new session",
  running: "already running",
  shell: "not resumed",
};

export const restoreSnapshot = rehearsedChange(workspace, {
  verb: "restore",
  locksItself: true,
  async run(call, apply): Promise<EffectReport<Restored>> {
    const selection = await select(call);
    if (typeof selection === "string") return blocked(selection);
    const data = await restoreWorkspace(call.context, selection.snapshot, { apply, numbers: selection.numbers });
    const { moves, tabs, blockers, warnings, failures, attach } = data;
    const { leftToYou, line } = unseenPanes(call.context, attach, "them");
    return {
      data,
      effects: {
        changes: [...moves, ...tabs.filter(({ status }) => status === "restore")],
        blockers,
        failures,
        warnings: warnings.filter((warning) => !failures.includes(warning)),
        leftToYou,
      },
      view: () => !call.input.quiet && blockers.length === 0 && [restoredView(data, selection), line],
    };
  },
});

/** The snapshot and tabs that were named or picked, or why there are none. */
async function select({ context, input, terminal }: WorkspaceCall): Promise<Selection | string> {
  using store = SnapshotStore.open(context);
  const all = input.id === undefined ? store.all() : [store.get(input.id)];
  const snapshot = input.id === undefined ? await usualSnapshot(context, all) : all[0];
  if (!snapshot) return "There is no snapshot yet. aht workspace --save takes one.";
  if (input.tabs.length > 0) return { snapshot, numbers: tabNumbers(input.tabs, tabsOf(snapshot).length) };
  if (input.id !== undefined || input.quiet || !terminal?.prompts || terminal.wantsJson) return { snapshot };
  return await pick(terminal.prompts, all, snapshot) ?? "No tab was chosen.";
}

function tabNumbers(words: string[], total: number): number[] {
  const numbers = words.flatMap((word) => word.split(",")).map(Number);
  if (numbers.every((number) => Number.isInteger(number) && number >= 1 && number <= total)) return numbers;
  throw new BadUsage(`--tabs takes numbers from 1 to ${total}.`);
}

function blocked(cause: string): EffectReport<Restored> {
  const nothing = { snapshot: null, terminal: null, moves: [], tabs: [], attach: null };
  return {
    data: { applied: false, blockers: [cause], warnings: [], failures: [], ...nothing },
    effects: { changes: [], blockers: [cause] },
    view: () => [],
  };
}

function restoredView({ applied, moves, tabs }: Restored, { snapshot, numbers }: Selection): Drawing {
  const due = tabs.filter(({ status }) => status === "restore").length;
  const isPart = numbers !== undefined && numbers.length < tabsOf(snapshot).length;
  const again = { id: `${snapshot.id}`, restore: true, tabs: isPart ? [numbers.join(",")] : [] };
  return [
    paragraph(t`${byPlace("Snapshot", "Saved on")} ${summaryLine({ ...snapshot, pinned: null })}`),
    lines(moves.map(({ from, to }) => t`${pathText(from)} → ${pathText(to)}`)),
    table(tabs.flatMap(rowsOf)),
    tabs.every(({ status }) => status === "open") && "All of it is open already.",
    due > 0 &&
    (applied
      ? `Restored ${count(due, "tab")}.`
      : terminalPart(nextStep("To restore", workspace, again, { apply: true }))),
  ];
}

function rowsOf({ number, title, status, panes }: RestoredTab) {
  return tabRows(number, title, panes.map((pane) => [pathText(pane.folder), agentIn(pane), actionOf(status, pane)]));
}

function actionOf(status: RestoredTab["status"], { agent, action }: RestoredPane): string {
  if (status === "open") return "already open";
  if (status === "failed") return "failed";
  return agent ? ACTIONS[action] : "";
}
