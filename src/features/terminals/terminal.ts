/** Where a shell runs: a tmux pane, or what iTerm2 calls a session. */
export interface Pane {
  id: string;
  /** The process that the terminal started. All that runs in the pane descends from it. */
  pid: number;
  folder: string;
  columns: number;
  rows: number;
  active?: boolean;
  profile?: string;
}

/** What tmux calls a window. */
export interface Tab<P = Pane> {
  id: string;
  /** Only one that was given to it, not one that follows the running program. */
  title?: string;
  color?: string;
  active?: boolean;
  /** tmux only: its own description of the splits, and the tab's style in the status line. */
  splits?: string;
  style?: string;
  panes: P[];
}

/** What tmux calls a session. */
export interface Window<P = Pane> {
  id: string;
  name?: string;
  /** Left, top, right and bottom: in points on a desktop, and in cells for tmux. */
  frame?: number[];
  tabs: Tab<P>[];
}

export interface Layout {
  /** Differs each time the terminal is started. */
  run: string;
  /** Somebody can see it, which is not so for a tmux server without a client. */
  shown: boolean;
  windows: Window[];
}

export type PanePlan = Pick<Pane, "folder"> & Partial<Pane>;
export type TabPlan = Omit<Tab<PanePlan>, "id">;
export type WindowPlan = Omit<Window, "id" | "tabs">;

/** What has been opened: the ids of the window and of the tab's panes, in the order of the plan. */
export interface Opened {
  window: string;
  panes: string[];
}

/** A terminal that aht can read and steer. Each method throws Failure with the terminal's own complaint. */
export interface Terminal {
  /** As snapshots and JSON name it: `iterm2`, `tmux`, or `tmux:NAME` for a server with a socket of its own. */
  name: string;
  label: string;
  /** Undefined when it is not running. Looking never starts it. */
  layout(): Promise<Layout | undefined>;
  /** Opens a tab with a shell in each pane: in the window with this id, in a new one, or else in the one in front. */
  open(tab: TabPlan, where?: string | WindowPlan): Promise<Opened>;
  /** Selects a pane, its tab and its window. Gives the command that shows it if nobody is looking at this terminal. */
  focus(pane: string): Promise<string[] | undefined>;
  /** The program in the foreground, and the line that the cursor is on. */
  peek(pane: string): Promise<{ program: string; line: string }>;
  /** Types one line and Enter. For a command, use `typeCommand`. */
  type(pane: string, line: string): Promise<void>;
  /** The title of the tab that a pane is in, and how many panes share it. Far quicker than the whole layout. */
  tabOf(pane: string): Promise<{ title?: string; panes: number }>;
  /** Titles the tab that a pane is in. */
  rename(pane: string, title: string): Promise<void>;
}

/** `tmux` or `iterm2`, from a terminal's name. */
export const kindOf = (name: string): string => name.split(":")[0];
