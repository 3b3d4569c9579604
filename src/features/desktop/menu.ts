import { basename } from "node:path";
import type { SettingName, Settings } from "../../base/settings.ts";
import { count, excerpt, printable } from "../../base/text.ts";
import { linkTo } from "./links.ts";

/** What a click does. */
export type MenuAction =
  | { do: "link"; link: string }
  | { do: "set"; name: SettingName; value: string }
  | { do: "go-to"; target: string }
  | { do: "autostart"; state: "on" | "off" }
  | { do: "pause" | "resume" | "watch" | "clear-badges" | "redraw-badges" }
  | { do: "open"; path: string }
  | { do: "find-moved" | "adopt" | "diagnose" | "quit" };

/** With no label it is a separator. With neither an action nor items it is a line of text. */
export interface MenuItem {
  label?: string;
  action?: MenuAction;
  checked?: boolean;
  items?: MenuItem[];
}

export interface MenuFacts {
  watcher: { running: boolean; paused: boolean };
  /** The most recently used first. */
  projects: { real_path: string; exists: boolean; moved_to: string | null }[];
  /** The sessions that wait for the user. Titles are masked. */
  waiting: { title: string | null; project: string | null; session: string | null; pid: number | null }[];
  /** Where each agent keeps its history. */
  stores: { label: string; root: string; shown: string }[];
  settings: Settings;
  atLogin: boolean;
}

export interface Menu {
  status: string;
  waiting: number;
  watching: boolean;
  items: MenuItem[];
}

const MOST_LISTED = 8;
const LONGEST_LABEL = 60;
const SEPARATOR: MenuItem = {};

const line = (text: string): string => printable(excerpt(text, LONGEST_LABEL));
const open = (link: string): MenuAction => ({ do: "link", link });

export const SEARCH: MenuAction = open(linkTo("search"));

const ENDING: MenuItem[] = [{ label: "Diagnostics", action: { do: "diagnose" } }, SEPARATOR, {
  label: "Quit",
  action: { do: "quit" },
}];

function switches({ settings, atLogin }: MenuFacts): MenuItem[] {
  const flag = (label: string, name: SettingName): MenuItem => ({
    label,
    checked: settings[name] === true,
    action: { do: "set", name, value: `${!settings[name]}` },
  });
  const choice = (label: string, name: SettingName, labels: Record<string, string>): MenuItem => ({
    label,
    items: Object.entries(labels).map(([value, label]) => ({
      label,
      checked: settings[name] === value || (settings[name] === "ask" && !labels.ask && value === "apply"),
      action: { do: "set", name, value },
    })),
  });
  const ask = "Ask";
  const ignore = "Do Nothing";
  return [
    choice("When a Folder Moves", "move_policy", {
      "ask-or-follow": "Ask, or Relink if aht Cannot Ask",
      ask,
      apply: "Relink",
      decline: "Leave the History",
      ignore,
    }),
    choice("When a Folder Is Copied", "copy_policy", {
      ask,
      duplicate: "Duplicate the History",
      independent: "Start Fresh",
      ignore,
    }),
    choice("When a Project Is New", "new_policy", { apply: "Track It", ignore }),
    SEPARATOR,
    flag("Notices", "notifications"),
    flag("Automatic Backups", "backup_enabled"),
    SEPARATOR,
    flag("Folder Badges", "icons_enabled"),
    flag("Agent Badges", "icons_agent"),
    flag("Git Badges", "icons_git"),
    { label: "Clear All Badges", action: { do: "clear-badges" } },
    { label: "Redraw All Badges", action: { do: "redraw-badges" } },
    SEPARATOR,
    { label: "Start at Login", checked: atLogin, action: { do: "autostart", state: atLogin ? "off" : "on" } },
    { label: "All Settings…", action: open(linkTo("settings")) },
  ];
}

function watcherState({ running, paused }: MenuFacts["watcher"], projects: number): string {
  if (paused) return "Paused";
  return running ? `Watching ${count(projects, "project")}` : "Not watching";
}

function watcherItem({ running, paused }: MenuFacts["watcher"]): MenuItem {
  if (paused) return { label: "Resume Watching", action: { do: "resume" } };
  if (running) return { label: "Pause Watching", action: { do: "pause" } };
  return { label: "Start Watching", action: { do: "watch" } };
}

/** The tray's menu, the same on every system. */
export function menuOf(facts: MenuFacts): Menu {
  const { watcher, projects, waiting, stores } = facts;
  const present = projects.filter(({ exists }) => exists);
  const moved = projects.filter(({ moved_to }) => moved_to).length;
  const status = [
    watcherState(watcher, present.length),
    moved > 0 && `${moved} moved`,
    waiting.length > 0 && `${count(waiting.length, "session")} waiting`,
  ].filter(Boolean).join(", ");
  const orNone = (items: MenuItem[]) => items.length > 0 ? items : [{ label: "None yet" }];
  const items: MenuItem[] = [
    { label: status },
    ...waiting.slice(0, MOST_LISTED).map(({ title, project, session, pid }): MenuItem => ({
      label: line([project && basename(project), title ?? "Untitled"].filter(Boolean).join(": ")),
      action: { do: "go-to", target: `${session ?? pid}` },
    })),
    SEPARATOR,
    { label: "Open aht", action: open(linkTo("projects")) },
    { label: "Search…", action: SEARCH },
    {
      label: "Recent Projects",
      items: orNone(
        present.slice(0, MOST_LISTED).map(({ real_path: path }) => ({
          label: line(basename(path)),
          action: open(linkTo("project", { path })),
        })),
      ),
    },
    SEPARATOR,
    { label: "Find Moved Folders Now", action: { do: "find-moved" } },
    watcherItem(watcher),
    { label: "Adopt Folders With History…", action: { do: "adopt" } },
    SEPARATOR,
    { label: "Settings", items: switches(facts) },
    {
      label: "Agent Locations",
      items: [
        ...orNone(stores.map(({ label, root, shown }) => ({
          label: line(`${label}: ${shown}`),
          action: { do: "open", path: root },
        }))),
        SEPARATOR,
        { label: "Change…", action: open(linkTo("settings", { q: "backend" })) },
      ],
    },
    ...ENDING,
  ];
  return { status, waiting: waiting.length, watching: watcher.running && !watcher.paused, items };
}

/** For when the settings or the registry cannot be read. */
export function brokenMenu(problem: string): Menu {
  const status = "aht cannot read its files";
  return { status, waiting: 0, watching: false, items: [{ label: status }, { label: line(problem) }, ...ENDING] };
}
