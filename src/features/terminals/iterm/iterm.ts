import { join } from "node:path";
import { outsideAnySession } from "../../../projects/agent_environment.ts";
import { attempt, Failure } from "../../../base/errors.ts";
import { stat } from "../../../base/files.ts";
import { failedWith } from "../../../base/program_failures.ts";
import { run } from "../../../base/programs.ts";
import { printable } from "../../../base/text.ts";
import type { Context } from "../../../projects/context.ts";
import { typeCommand } from "../launch.ts";
import type { Layout, Opened, Tab, TabPlan, Terminal, WindowPlan } from "../terminal.ts";
import { setTabTitle } from "./api.ts";
import { colorFormat, tabColors } from "./colors.ts";
import { FIELD, RECORD, SCRIPTS } from "./scripts.ts";
import { type Region, splitsOf } from "./splits.ts";

const TIMEOUT_MS = 30_000;
/** AppleScript's error when the user has not allowed one program to steer another. */
const NOT_ALLOWED = "-1743";
const FIELDS = "window left top right bottom id tty profile columns rows front tab pid path title ownTitle".split(" ");
type Row = Record<string, string>;

/** iTerm2, through AppleScript. It has been run against a stand-in only, and not on a Mac. */
export class Iterm implements Terminal {
  readonly name = "iterm2";
  readonly label = "iTerm2";

  constructor(private readonly context: Context) {}

  async layout(): Promise<Layout | undefined> {
    const app = this.app();
    if (!app) return undefined;
    const [listed, colors] = await Promise.all([this.tell("list"), tabColors(this.context)]);
    const rows = listed.split(RECORD).filter(Boolean)
      .map((record): Row => Object.fromEntries(record.split(FIELD).map((value, i) => [FIELDS[i], value])));
    // iTerm2 lists the window in front first, and a change of focus is no change of layout.
    const windows = [...Map.groupBy(rows, (row) => row.window)].sort(([a], [b]) => Number(a) - Number(b))
      .map(([id, rows]) => ({
        id,
        frame: ["left", "top", "right", "bottom"].map((edge) => Number(rows[0][edge])),
        tabs: [...Map.groupBy(rows, (row) => row.tab).values()].map((rows) => tabOf(rows, colors)),
      }));
    return { run: `${app.pid}@${app.startedAt}`, shown: true, windows };
  }

  async open(tab: TabPlan, where?: string | WindowPlan): Promise<Opened> {
    const { profile = "" } = tab.panes[0];
    const joins = typeof where === "string" || (!where && (await this.layout())?.windows.length);
    const frame = (where as WindowPlan | undefined)?.frame?.map(String) ?? ["", "", "", ""];
    const made = joins ? this.tell("tab", profile, where as string ?? "") : this.tell("window", profile, ...frame);
    const [window, ...panes] = (await made).split(" ");
    await this.split(tab, splitsOf(tab.panes), panes);
    const paint = colorFormat(tab.color);
    await Promise.all(tab.panes.map(async ({ folder, columns, rows }, i) => {
      if (panes.length > 1 && columns && rows) await this.tell("resize", panes[i], `${columns}`, `${rows}`);
      const launch = { folder, command: paint ? ["printf", paint] : [] };
      await typeCommand(this.context, { terminal: this, pane: { id: panes[i] } }, launch);
    }));
    if (tab.title) await this.rename(panes[0], tab.title);
    return { window, panes };
  }

  async focus(pane: string): Promise<undefined> {
    await this.tell("focus", pane);
  }

  async peek(pane: string): Promise<{ program: string; line: string }> {
    const [program, screen = ""] = (await this.tell("peek", pane)).split(FIELD);
    return { program, line: screen.trimEnd().split(/[\r\n]/).at(-1)! };
  }

  async type(pane: string, line: string): Promise<void> {
    await this.tell("type", pane, line);
  }

  async tabOf(pane: string): Promise<{ title?: string; panes: number }> {
    const [panes, ...titles] = (await this.tell("titles", pane)).split(FIELD);
    return { title: titles.find(Boolean), panes: Number(panes) };
  }

  /** Without iTerm2's API, which is off until the user enables it, the title lasts until a program sets another. */
  async rename(pane: string, title: string): Promise<void> {
    const tab = await this.tell("title", pane, printable(title));
    const socket = apiSocket(this.context);
    const pass = socket && await this.tell("cookie").catch(() => undefined);
    if (pass) await setTabTitle(socket, pass, tab, printable(title));
  }

  private app() {
    return this.context.platform.processes.all().find(({ name }) => name === "iTerm2");
  }

  /** Cuts up the pane that fills a region, and notes the new panes' ids in their places. */
  private async split(tab: TabPlan, { first, cut }: Region, ids: string[]): Promise<void> {
    if (!cut) return;
    const second = cut.parts[1].first;
    ids[second] = await this.tell("split", ids[first], tab.panes[second].profile ?? "", cut.side);
    for (const part of cut.parts) await this.split(tab, part, ids);
  }

  private async tell(action: keyof typeof SCRIPTS, ...values: string[]): Promise<string> {
    const options = { env: outsideAnySession(this.context.env), timeoutMs: TIMEOUT_MS };
    const { ok, stdout, stderr } = await run(["osascript", "-e", SCRIPTS[action], action, ...values], options);
    if (ok) return stdout.replace(/\n$/, "");
    throw new Failure(
      stderr.includes(NOT_ALLOWED)
        ? "iTerm2: aht may not control it. Allow that in System Settings, Privacy & Security, Automation."
        : failedWith(`iTerm2 ${stderr.trim() ? "gave an error" : "did not answer"}`, stderr),
    );
  }
}

/** The socket of iTerm2's API, if that is enabled. */
export function apiSocket({ platform }: Context): string | undefined {
  const path = join(platform.appDataFolder, "iTerm2", "private", "socket");
  return attempt(() => stat(path)) && path;
}

function tabOf(rows: Row[], colors: Map<string, string>): Tab {
  return {
    id: rows[0].tab,
    title: rows[0].title || rows.find((row) => row.ownTitle)?.ownTitle,
    color: rows.map((row) => colors.get(row.tty)).find(Boolean),
    active: rows.some((row) => row.front === "true"),
    panes: rows.map((row) => ({
      id: row.id,
      pid: Number(row.pid),
      folder: row.path,
      columns: Number(row.columns),
      rows: Number(row.rows),
      active: row.front === "true",
      profile: row.profile,
    })),
  };
}
