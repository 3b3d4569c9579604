import type { Environment } from "../../base/typed_path.ts";
import type { Platform } from "../platform.ts";

/** One way to have the watcher started at login. Its names are those that aht has always used, so it replaces an older one. */
export interface Autostart {
  kind: "systemd" | "xdg-autostart" | "launchd" | "run-key";
  label: string;
  /** Where it is written down: a file, or a registry value. */
  place: string;
  isInstalled(): boolean;
  /** Whether the system would act on it. */
  isUsable(): Promise<boolean>;
  /** The content of the file at `place`, if that is a file. */
  text?(launcher: string): string;
  /** Commands that register it. */
  enable(launcher: string): Registration[];
  disable: Registration[];
  /** Commands that start the watcher afresh, where a service manager owns the process. */
  start?(): Registration[];
  /** Login items of an earlier aht that would repeat the watcher's questions. */
  superseded?: { file: string; disable: Registration }[];
}

export interface Registration {
  command: string[];
  /** It may fail. */
  optional?: boolean;
  /** It is tried again for so long while it fails. */
  patienceMs?: number;
}

export interface Account {
  platform: Platform;
  home: string;
  env: Environment;
}
