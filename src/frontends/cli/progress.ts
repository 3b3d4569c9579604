import type { Progress } from "../../base/progress.ts";
import { printable } from "../../base/text.ts";
import type { Terminal } from "./terminal.ts";

const QUIET_MS = 400, REDRAW_MS = 100, BAR = 20;
const CLEAR = "\r\x1b[K";

/**
 * A line on standard error that shows how far long work is, and is wiped when disposed. Short work and output that
 * goes to a pipe show nothing. It needs no timer, so it also moves during work that never yields.
 */
export function progressLine(terminal: Terminal): Progress & Disposable {
  let next = terminal.isTerminal && terminal.env.TERM !== "dumb" ? performance.now() + QUIET_MS : Infinity;
  let shown = false;
  const report: Progress = (what, done, total) => {
    if (performance.now() < next) return;
    next = performance.now() + REDRAW_MS;
    shown = true;
    const share = total > 0 ? Math.min(1, done / total) : 0;
    const bar = "█".repeat(Math.round(share * BAR)).padEnd(BAR, "░");
    terminal.err(`${CLEAR}${printable(what)} ${bar} ${Math.floor(share * 100)}%`);
  };
  function wipe(): void {
    if (shown) terminal.err(CLEAR);
    shown = false;
  }
  return Object.assign(report, { [Symbol.dispose]: wipe });
}
