import { messageOf } from "../../base/errors.ts";
import type { Process } from "../../platform/platform.ts";
import type { Context } from "../../projects/context.ts";
import { terminalsOf } from "./mod.ts";
import type { Layout, Pane, Tab, Terminal, Window } from "./terminal.ts";

/** A pane, with its tab, window and terminal. */
export interface PaneLocation {
  terminal: Terminal;
  window: Window;
  tab: Tab;
  pane: Pane;
}

/** The panes of every running terminal, and the processes, at one moment. */
export class Panes {
  readonly all: PaneLocation[];
  private readonly byRoot: Map<number, PaneLocation>;
  private table?: Map<number, Process>;

  private constructor(
    private readonly context: Context,
    readonly layouts: ReadonlyMap<Terminal, Layout>,
    /** The error of each terminal that runs and could not be read. */
    readonly problems: string[],
  ) {
    this.all = [...layouts].flatMap(([terminal, { windows }]) =>
      windows.flatMap((window) =>
        window.tabs.flatMap((tab) => tab.panes.map((pane) => ({ terminal, window, tab, pane })))
      )
    );
    this.byRoot = new Map(this.all.map((location) => [location.pane.pid, location]));
  }

  static async read(context: Context): Promise<Panes> {
    const terminals = terminalsOf(context);
    const problems: string[] = [];
    const layouts = await Promise.all(
      terminals.map((terminal) => terminal.layout().catch((error) => void problems.push(messageOf(error)))),
    );
    const running = terminals.flatMap((terminal, i) => layouts[i] ? [[terminal, layouts[i]] as const] : []);
    return new Panes(context, new Map(running), problems);
  }

  get processes(): ReadonlyMap<number, Process> {
    return this.table ??= new Map(this.context.platform.processes.all().map((process) => [process.pid, process]));
  }

  /** A pid and those of its ancestors, innermost first. */
  ancestryOf(pid: number): number[] {
    const pids: number[] = [];
    for (let next: number | undefined = pid; next && !pids.includes(next); next = this.processes.get(next)?.parent) {
      pids.push(next);
    }
    return pids;
  }

  /** The pane that a process runs in. For an agent's session use `agentsInPanes`: its process may be a server. */
  ofProcess(pid: number): PaneLocation | undefined {
    return this.all.length > 0 ? this.ancestryOf(pid).map((pid) => this.byRoot.get(pid)).find(Boolean) : undefined;
  }
}
