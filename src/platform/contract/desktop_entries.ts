import type { Account, Registration } from "./autostart.ts";

/** Something that the desktop is told about aht. */
export interface DesktopEntry {
  /** Where it is written down: a file, an app or a registry key. */
  place: string;
  isInstalled(): boolean;
  /** Whether `enable` would change nothing, where the files do not tell. */
  isCurrent?(): boolean;
  /** Each file that it takes, with its text when the entry is on or off. Undefined stands for no file. */
  files: { path: string; text(on: boolean, present: string | undefined): string | undefined }[];
  enable: Registration[];
  disable: Registration[];
}

/** Two command lines that start aht. */
export interface Starters {
  /** Survives upgrades. On Windows it is a batch file. */
  launcher: string[];
  direct: string[];
}

export interface DesktopEntries {
  /** Starts the tray at login. */
  trayLogin(account: Account, starters: Starters): DesktopEntry;
  /** Hands `aht://` links to `aht link`. */
  links(account: Account & { dataFolder: string }, starters: Starters): DesktopEntry;
  /** Whether `links` is of any use here. */
  hasDesktop(account: Account): boolean;
  /** The program that opens a file or a folder as a double-click would. */
  opener: string;
}
