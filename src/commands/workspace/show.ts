import { agentNamed } from "../../agents/mod.ts";
import { count } from "../../base/text.ts";
import { localMinute } from "../../base/time.ts";
import type { Restored, RestoredPane } from "../../features/workspace/restore.ts";
import { type Arrangement, labelOf, panesOf, type Snapshot, tabsOf } from "../../features/workspace/snapshot.ts";
import type { View } from "../../frontends/cli/view.ts";

const PINS = { restart: "pinned: before a restart", closed: "pinned: before many closed" };
const ACTIONS: Record<RestoredPane["action"], string> = {
  resume: "resume",
  start: "new session",
  running: "already running",
  shell: "not resumed",
};

export function agentIn({ agent, session }: { agent?: string | null; session?: string | null }): string {
  if (!agent) return "shell";
  return `${agentNamed(agent)?.label ?? agent} ${session?.replace(/^[a-z]+_/, "").slice(0, 8) ?? ""}`.trimEnd();
}

export function sizeOf(arrangement: Arrangement): string {
  const sessions = panesOf(arrangement).filter(({ agent }) => agent).length;
  return `${count(tabsOf(arrangement).length, "tab")}, ${count(sessions, "session")}`;
}

/** The cells that tell one snapshot from another. */
export function summaryOf(snapshot: Snapshot): string[] {
  const { id, seen, terminal, pinned } = snapshot;
  return [
    `${id}`,
    localMinute(seen),
    terminal,
    sizeOf(snapshot),
    pinned ? PINS[pinned] : "",
  ];
}

export function showArrangement(view: View, arrangement: Arrangement): string[] {
  const all = tabsOf(arrangement);
  return arrangement.windows.flatMap(({ name, tabs }, w) => [
    view.style("bold", `${arrangement.terminal} ${name ?? `window ${w + 1}`}`),
    ...view.table(
      tabs.flatMap((tab) =>
        tab.panes.map((pane, i) => [
          ...i === 0 ? [`${all.indexOf(tab) + 1}`, labelOf(tab)] : ["", ""],
          view.path(pane.folder),
          agentIn(pane),
          view.style("dim", pane.args?.join(" ") ?? ""),
        ])
      ),
      "  ",
    ),
  ]);
}

export function showRestored(view: View, { moves, tabs }: Restored): string[] {
  const rows = tabs.flatMap(({ number, title, status, panes }) =>
    panes.map((pane, i) => [
      ...i === 0 ? [`${number}`, title] : ["", ""],
      view.path(pane.folder),
      agentIn(pane),
      status === "restore" ? pane.agent ? ACTIONS[pane.action] : "" : status === "open" ? "already open" : "failed",
    ])
  );
  return view.paragraphs(moves.map(({ from, to }) => `${view.path(from)} → ${view.path(to)}`), view.table(rows, "  "));
}
