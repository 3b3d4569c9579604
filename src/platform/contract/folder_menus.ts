import type { Registration } from "./autostart.ts";

/** An item of a folder's context menu. It runs aht with these arguments, followed by the chosen folders. */
export interface MenuItem {
  name: string;
  label: string;
  args: string[];
}

/** The two ways to run aht: by the launcher that outlasts an upgrade, and with no script between. */
export interface Entrances {
  launcher: string;
  program: string[];
}

/** What puts the items in one file manager's menu. */
export interface MenuEntries {
  fileManager: string;
  place: string;
  /** Whether that file manager is here. */
  isUsable: boolean;
  files: { path: string; text: string; mode: number }[];
  /** Where they are kept in the registry, and not in files. */
  registry?: { isInstalled(): boolean; add: Registration[]; remove: Registration[] };
}
