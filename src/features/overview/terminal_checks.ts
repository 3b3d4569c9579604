import { ago, MINUTE } from "../../base/time.ts";
import { apiSocket, Iterm } from "../terminals/iterm/iterm.ts";
import { terminalChoices } from "../terminals/choices.ts";
import { Panes } from "../terminals/panes.ts";
import { SnapshotStore } from "../workspace/snapshot_store.ts";
import { type Check, orPassed, passed, warned } from "./check.ts";

/** So many timed snapshots in a row can be missed before that says something. */
const MISSED = 3;

export const TERMINAL_CHECKS: readonly Check[] = [{
  name: "terminal",
  async run(context) {
    const { installed, chosen, used } = terminalChoices(context), { layouts, problems } = await Panes.read(context);
    const running = [...layouts.keys()], known = installed.map((name) => name.toLowerCase());
    return orPassed(
      [
        ...problems.map((problem) =>
          warned(problem, "Until then, its tabs are not saved and aht goto cannot reach them")
        ),
        chosen !== null && !known.includes(chosen.toLowerCase().replace(/2$|:.*/, "")) && warned(
          `terminal_app is ${chosen}, which is not among those found: ${installed.join(", ") || "none"}`,
          "If no window opens, run aht config --unset terminal_app",
        ),
        running.some((terminal) => terminal instanceof Iterm) && !apiSocket(context) && warned(
          "iTerm2's API is off, so programs can overwrite the tab titles that aht sets",
          "In iTerm2, turn on Settings, General, Magic, Enable Python API",
        ),
      ],
      [
        running.length > 0 ? `${running.map(({ label }) => label).join(", ")} can be read` : "no tmux or iTerm2 runs",
        ...used ? [`new windows open in ${used}`] : [],
      ].join("; "),
    );
  },
}, {
  name: "workspace",
  async run(context) {
    using store = SnapshotStore.open(context);
    const last = store.latest(), now = context.now(), minutes = context.settings.workspace_save_minutes;
    const detail = last ? `last snapshot ${ago(last.seen, now)}` : "no snapshot yet";
    const isStale = minutes > 0 && now - (last?.seen ?? 0) > MISSED * minutes * MINUTE;
    return isStale && (await Panes.read(context)).all.length > 0
      ? warned(detail, "Run aht workspace --save, and aht install for the watcher that saves by itself")
      : passed(detail);
  },
}];
