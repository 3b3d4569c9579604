import { messageOf } from "../../base/errors.ts";
import type { Process } from "../../platform/platform.ts";
import type { Context } from "../../projects/context.ts";
import { terminalsOf } from "./mod.ts";
import type { Layout, Pane, Tab, Terminal, Window } from "./terminal.ts";

/** A pane, with all that it is in. */
export interface Spot {
  terminal: Terminal;
  window: Window;
  tab: Tab;
  pane: Pane;
}

/** The panes of every running terminal, and the processes, at one moment. */
export class Panes {
  readonly spots: Spot[];
  private readonly byRoot: Map<number, Spot>;
  private table?: Map<number, Process>;

  private constructor(
    private readonly context: Context,
    readonly layouts: ReadonlyMap<Terminal, Layout>,
    /** What each terminal said that runs but could not be read. */
    readonly problems: string[],
  ) {
    this.spots = [...layouts].flatMap(([terminal, { windows }]) =>
      windows.flatMap((window) =>
        window.tabs.flatMap((tab) => tab.panes.map((pane) => ({ terminal, window, tab, pane })))
      )
    );
    this.byRoot = new Map(this.spots.map((spot) => [spot.pane.pid, spot]));
  }

  static async read(context: Context): Promise<Panes> {
    const terminals = terminalsOf(context), problems: string[] = [];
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
  lineOf(pid: number): number[] {
    const line: number[] = [];
    for (let next: number | undefined = pid; next && !line.includes(next); next = this.processes.get(next)?.parent) {
      line.push(next);
    }
    return line;
  }

  /** The pane that a process runs in. For an agent's session use `seatsOf`: its process may be a server. */
  ofProcess(pid: number): Spot | undefined {
    return this.spots.length > 0 ? this.lineOf(pid).map((pid) => this.byRoot.get(pid)).find(Boolean) : undefined;
  }
}
