import type { Pane, Tab, Window } from "../terminals/terminal.ts";

export interface SavedPane extends Pick<Pane, "id" | "folder" | "active" | "profile"> {
  columns?: number;
  rows?: number;
  /** The tracked project around the folder, by which the folder is found after a move. */
  project?: { id: string; root: string };
  agent?: string;
  session?: string;
  /** The agent's launch flags. */
  args?: string[];
}

export type SavedTab = Tab<SavedPane>;

/** What one terminal had open. */
export interface Arrangement {
  terminal: string;
  run: string;
  windows: Window<SavedPane>[];
}

export interface Snapshot extends Arrangement {
  id: number;
  /** When it was first and last seen like this. */
  at: number;
  seen: number;
  /** It was the last before the terminal ended, or before many tabs closed at once. */
  pinned: "restart" | "closed" | null;
}

export interface Changes {
  opened: string[];
  closed: string[];
}

/** When this many tabs or sessions go between two snapshots, they were probably closed by accident. */
const MANY = 3;

export function tabsOf({ windows }: Pick<Arrangement, "windows">): SavedTab[] {
  return windows.flatMap(({ tabs }) => tabs);
}

export function panesOf(arrangement: Pick<Arrangement, "windows">): SavedPane[] {
  return tabsOf(arrangement).flatMap(({ panes }) => panes);
}

/** Whether nothing differs but which tab and pane is in front. */
export function isSame(a: Arrangement, b: Arrangement): boolean {
  const essence = ({ run, windows }: Arrangement) =>
    JSON.stringify([run, windows], (key, value) => key === "active" ? undefined : value);
  return essence(a) === essence(b);
}

export function manyClosed(before: Arrangement, after: Arrangement): boolean {
  const tabs = (of: Arrangement) => new Set(tabsOf(of).map(({ id }) => id));
  const sessions = (of: Arrangement) => new Set(panesOf(of).flatMap(({ session }) => session ?? []));
  return [tabs, sessions].some((idsOf) => {
    const had = idsOf(before);
    const gone = had.difference(idsOf(after)).size;
    return gone >= MANY || (gone > 1 && gone * 2 > had.size);
  });
}

/** A tab's title, or else the name of its first folder. */
export function labelOf({ title, panes }: Pick<SavedTab, "title"> & { panes: { folder: string }[] }): string {
  return title ?? (panes[0].folder.split("/").at(-1) || "/");
}

/** The panes and agents that came and went. A pane's id holds only while its terminal runs. */
export function changesBetween(before: Arrangement | undefined, after: Arrangement): Changes {
  const entries = (of?: Arrangement) =>
    (of ? tabsOf(of) : []).flatMap((tab) =>
      tab.panes.map(({ id, agent, session }) => ({
        pane: `${of!.run} ${id}`,
        work: agent && `${agent} ${session ?? id}`,
        label: labelOf(tab) + (agent ? ` (${agent})` : ""),
      }))
    );
  const onlyIn = (a: ReturnType<typeof entries>, b: typeof a) =>
    a.filter(({ pane, work }) => !b.some((other) => work ? other.work === work : other.pane === pane))
      .map(({ label }) => label);
  const [old, now] = [entries(before), entries(after)];
  return { opened: onlyIn(now, old), closed: onlyIn(old, now) };
}
