import { join } from "node:path";
import type { Machine } from "../agents/contract/agent.ts";
import { loadSettings } from "../base/config.ts";
import type { FileFacts } from "../base/file_facts.ts";
import { Log } from "../base/log.ts";
import type { Settings } from "../base/settings.ts";
import type { Environment } from "../base/typed_path.ts";
import type { Answer } from "../platform/contract/dialogs.ts";
import { currentPlatform } from "../platform/mod.ts";
import { type Whereabouts, whereaboutsOf } from "./whereabouts.ts";

export interface Question {
  title: string;
  /** Lines that say what it is about. */
  details: string[];
  yes: string;
  no: string;
}

export type Prompter = (question: Question) => Promise<Answer>;

/** Where a project was at some time. */
export interface RecordedPlace {
  project: string;
  folder: string;
  at: number;
}

/** All that a feature may know of the world around it. */
export interface Context extends Machine, Whereabouts {
  configFile: string;
  /** Read at first use, which throws BadInput if the file is broken. */
  readonly settings: Settings;
  /** Has the next use of `settings` read the file again. */
  rereadSettings(): void;
  log: Log;
  now(): number;
  ask: Prompter;
  /** What was read from each store's files, by cache file. A long-running process keeps it between looks. */
  facts: Map<string, FileFacts>;
  /** What the archive knows, for rebuilding the registry. It is a feature, so a front end passes it down. */
  archivedPlaces?(context: Context): Promise<RecordedPlace[]>;
  /** The runner has taken aht's lock for a whole command, so its transactions need not. */
  holdsLock?: boolean;
  /** Hears of each operation as it is first recorded. */
  onOperation?(operation: { id: string; irreversible?: string }): void;
}

export function createContext(env: Environment, cwd: string, prompter?: Prompter): Context {
  const { home, dataFolder } = whereaboutsOf(env, cwd);
  const configFile = join(dataFolder, "config.json");
  let settings: Settings | undefined;
  const context: Context = {
    home,
    cwd,
    env,
    dataFolder,
    configFile,
    platform: currentPlatform(home, env),
    get settings() {
      return settings ??= loadSettings(configFile);
    },
    rereadSettings: () => settings = undefined,
    log: new Log(join(dataFolder, "aht.log"), () => context.settings.log_level, Date.now),
    now: Date.now,
    ask: (question) =>
      env.AHT_ASSUME ? assumed(env.AHT_ASSUME, question) : prompter?.(question) ?? Promise.resolve(null),
    facts: new Map(),
  };
  return context;
}

/** A context with other settings. A spread would read the file's, which may be broken. */
export function withSettings(context: Context, settings: Settings): Context {
  return Object.defineProperties({} as Context, {
    ...Object.getOwnPropertyDescriptors(context),
    settings: { value: settings, enumerable: true },
  });
}

function assumed(label: string, { yes, no }: Question): Promise<boolean | undefined> {
  return Promise.resolve(label === yes ? true : label === no ? false : undefined);
}
