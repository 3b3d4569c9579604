import { basename, join } from "node:path";
import { outsideAnySession } from "../../projects/agent_environment.ts";
import { Failure } from "../../base/errors.ts";
import { makeFolder } from "../../base/files.ts";
import { failedWith } from "../../base/program_failures.ts";
import { run } from "../../base/programs.ts";
import { printable } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { SHELL_NAME } from "./launch.ts";
import { ownTmuxSocket, tmuxFolder, tmuxProgram } from "./presence.ts";
import type { Layout, Opened, Tab, TabPlan, Terminal, Window, WindowPlan } from "./terminal.ts";

const TIMEOUT_MS = 15_000;
const NO_SERVER = /no server running|error connecting to .*\((No such file|Connection refused)|server exited/;
const FIELDS = [
  "pid",
  "start_time",
  "session_id",
  "session_name",
  "session_attached",
  "window_id",
  "window_name",
  "automatic-rename",
  "window_active",
  "window_layout",
  "window-status-style",
  "window_width",
  "window_height",
  "pane_id",
  "pane_pid",
  "pane_current_path",
  "pane_active",
  "pane_width",
  "pane_height",
] as const;
type Row = Record<(typeof FIELDS)[number], string>;

/** tmux expands formats in names and folders, and a format can run a command. It leaves `#[` as it is. */
const literal = (text: string): string => text.replace(/#+\[?/g, (run) => run.endsWith("[") ? run : run + run);
/** tmux keeps names with C escapes. */
const unescaped = (name: string): string => name.replace(/\\([\\$])/g, "$1");

/** One tmux server. */
export class Tmux implements Terminal {
  readonly name: string;
  readonly label: string;

  constructor(private readonly context: Context, private readonly socket: string) {
    const short = socket === join(tmuxFolder(context.env), basename(socket)) ? basename(socket) : socket;
    this.name = short === "default" ? "tmux" : `tmux:${short}`;
    this.label = short === "default" ? "tmux" : `tmux (${short})`;
  }

  async layout(): Promise<Layout | undefined> {
    // The separator is random, since a folder's name could contain any fixed one.
    const mark = `<${Math.random()}>`;
    const format = FIELDS.map((field) => `${mark}#{${field}}`).join("");
    const { ok, stdout, stderr, code } = await this.try(
      ["show-options", "-gwv", "window-status-style"],
      ["list-panes", "-a", "-F", `${mark}.${mark}${format}`],
    );
    if (!ok && (code === undefined || NO_SERVER.test(stderr) || /no current target/.test(stderr))) return undefined;
    if (!ok) throw this.failure(stderr);
    const [usualStyle, ...records] = stdout.replace(/\n$/, "").split(`\n${mark}.${mark}${mark}`);
    const all = records.map((record) => Object.fromEntries(record.split(mark).map((v, i) => [FIELDS[i], v])) as Row);
    // Grouped sessions share their windows.
    const rows = [...Map.groupBy(all, (row) => row.pane_id).values()].map(([first]) => first);
    if (rows.length === 0) return undefined;
    const windows = [...Map.groupBy(rows, (row) => row.session_id)].map(([id, rows]): Window => ({
      id,
      name: unescaped(rows[0].session_name),
      frame: [0, 0, Number(rows[0].window_width), Number(rows[0].window_height)],
      tabs: [...Map.groupBy(rows, (row) => row.window_id).values()].map((rows) => tabOf(rows, usualStyle)),
    }));
    const shown = all.some((row) => row.session_attached !== "0");
    return { run: `${rows[0].pid}@${rows[0].start_time}`, shown, windows };
  }

  async open(tab: TabPlan, where?: string | WindowPlan): Promise<Opened> {
    const [first, ...rest] = tab.panes;
    const layout = await this.layout();
    if (layout) await this.dropSessionVariables();
    else makeFolder(tmuxFolder(this.context.env));
    const made = await this.must([
      ...creation(layout, where),
      ...["-d", "-P", "-F", "#{session_id} #{pane_id}", "-c", literal(first.folder)],
    ]);
    const [window, ...panes] = made.trim().split(" ");
    const [target] = panes;
    for (const { folder } of rest) {
      // Spreading the panes out leaves room for the next split.
      const pane = await this.must(
        ["split-window", "-d", "-t", panes.at(-1)!, "-P", "-F", "#{pane_id}", "-c", literal(folder)],
        ["select-layout", "-t", target, "tiled"],
      );
      panes.push(pane.trim());
    }
    const style = tab.style ?? (tab.color && `bg=${tab.color}`);
    const active = tab.panes.findIndex((pane) => pane.active);
    if (tab.title) await this.rename(target, tab.title);
    await this.must(
      ["select-pane", "-t", panes[Math.max(0, active)]],
      ...tab.active ? [["select-window", "-t", target]] : [],
      ...tab.splits && rest.length > 0 ? [["select-layout", "-t", target, tab.splits]] : [],
      ...style ? [["set-option", "-w", "-t", target, "window-status-style", style]] : [],
    );
    return { window, panes };
  }

  async focus(pane: string): Promise<string[] | undefined> {
    const shown = await this.must(
      ["select-window", "-t", pane],
      ["select-pane", "-t", pane],
      ["display-message", "-p", "-t", pane, "#{session_attached}"],
    );
    const isInside = ownTmuxSocket(this.context.env) === this.socket;
    if (shown.trim() !== "0" && !isInside) return undefined;
    if ((await this.try(["switch-client", "-t", pane])).ok) return undefined;
    return ["tmux", ...this.name === "tmux" ? [] : ["-S", this.socket], "attach", "-t", pane];
  }

  async peek(pane: string): Promise<{ program: string; line: string }> {
    const [row, program, ...screen] = (await this.must(
      ["display-message", "-p", "-t", pane, "#{cursor_y}"],
      ["display-message", "-p", "-t", pane, "#{pane_current_command}"],
      ["capture-pane", "-p", "-t", pane],
    )).split("\n");
    return { program, line: screen[Number(row)] ?? "" };
  }

  async type(pane: string, line: string): Promise<void> {
    // In copy mode the keys would be taken as commands.
    await this.must(["copy-mode", "-q", "-t", pane], ["send-keys", "-t", pane, "-l", "--", line]);
    await this.must(["send-keys", "-t", pane, "Enter"]);
  }

  async tabOf(pane: string): Promise<{ title?: string; panes: number }> {
    const shown = await this.must(["display-message", "-p", "-t", pane, "#{window_panes} #{automatic-rename} #W"]);
    const [panes, automatic, ...name] = shown.replace(/\n$/, "").split(" ");
    return { title: ownTitle(automatic, name.join(" ")), panes: Number(panes) };
  }

  async rename(pane: string, title: string): Promise<void> {
    await this.must(["rename-window", "-t", pane, "--", literal(printable(title))]);
  }

  /** A server that was started from inside an agent would pass that session's variables on to every new pane. */
  private async dropSessionVariables(): Promise<void> {
    const names = (await this.must(["show-environment", "-g"])).match(/^\w+(?==)/gm) ?? [];
    const kept = outsideAnySession(Object.fromEntries(names.map((name) => [name, ""])));
    const inherited = names.filter((name) => !(name in kept));
    if (inherited.length > 0) await this.must(...inherited.map((name) => ["set-environment", "-gu", name]));
  }

  private try(...commands: string[][]) {
    // A word that ends in a semicolon would end the command.
    const words = commands.flatMap((command) => [";", ...command.map((word) => word.replace(/;$/, "\\;"))]).slice(1);
    const { env, home } = this.context;
    const options = { env: outsideAnySession(env), cwd: home, timeoutMs: TIMEOUT_MS };
    return run([tmuxProgram(env) ?? "tmux", "-u", "-S", this.socket, ...words], options);
  }

  private async must(...commands: string[][]): Promise<string> {
    const { ok, stdout, stderr } = await this.try(...commands);
    if (!ok) throw this.failure(stderr);
    return stdout;
  }

  private failure(stderr: string): Failure {
    return new Failure(failedWith(`${this.label} ${stderr.trim() ? "gave an error" : "did not answer"}`, stderr));
  }
}

/** The command that makes a tab. A session that has the wanted name already is joined. */
function creation(layout: Layout | undefined, where?: string | WindowPlan): string[] {
  if (layout && where === undefined) return ["new-window"];
  if (typeof where === "string") return ["new-window", "-t", `${where}:`];
  const { name, frame } = where ?? {};
  const namesake = layout?.windows.find((window) => window.name === name);
  if (namesake) return ["new-window", "-t", `${namesake.id}:`];
  const size = frame ? ["-x", `${frame[2] - frame[0]}`, "-y", `${frame[3] - frame[1]}`] : [];
  return ["new-session", ...name ? ["-s", literal(name)] : [], ...size];
}

/** With automatic names off, a tab that nobody has named is called after its shell. */
function ownTitle(automatic: string, name: string): string | undefined {
  return /^(1|on)$/.test(automatic) || SHELL_NAME.test(name) ? undefined : unescaped(name) || undefined;
}

function tabOf(rows: Row[], usualStyle: string): Tab {
  const [row] = rows;
  const style = row["window-status-style"] === usualStyle ? undefined : row["window-status-style"];
  return {
    id: row.window_id,
    title: ownTitle(row["automatic-rename"], row.window_name),
    color: style?.match(/\bbg=([#\w]+)/)?.[1],
    active: row.window_active === "1",
    splits: row.window_layout,
    style,
    panes: rows.map((row) => ({
      id: row.pane_id,
      pid: Number(row.pane_pid),
      folder: row.pane_current_path.replace(/ \(deleted\)$/, ""),
      columns: Number(row.pane_width),
      rows: Number(row.pane_height),
      active: row.pane_active === "1",
    })),
  };
}
