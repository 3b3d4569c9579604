import { AGENTS } from "../../agents/mod.ts";
import { checkSetting, loadSettings, readConfig, writeConfig } from "../../base/config.ts";
import { attempt, BadInput } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import type { Json } from "../../base/json.ts";
import { isSettingName, SETTING_NAMES, type SettingName, SETTINGS } from "../../base/settings.ts";
import { didYouMean } from "../../base/text.ts";
import { localStamp } from "../../base/time.ts";
import { expandPath, realPath, typedFolder } from "../../base/typed_path.ts";
import { parseHotkey } from "../../platform/hotkey.ts";
import type { Context } from "../../projects/context.ts";
import { type Roots, watchRoots } from "../../projects/roots.ts";
import { lockState } from "../../projects/transaction.ts";

export interface ConfigView {
  path: string;
  effective: Record<string, Json>;
  /** What the file holds. */
  explicit: Record<string, Json>;
  defaults: Record<string, Json>;
  /** For each setting: `default`, `config`, or the variable that overrides it. */
  sources: Record<string, string>;
  /** Keys in the file that mean nothing to this version. They are kept. */
  unknown: string[];
}

/** The settings as the file has them now. */
export function viewConfig(context: Context): ConfigView {
  const path = context.configFile, explicit = readConfig(path), settings = loadSettings(path);
  const { roots, source } = watchRoots({ ...context, settings });
  const each = <T>(value: (name: SettingName) => T) =>
    Object.fromEntries(SETTING_NAMES.map((name) => [name, value(name)]));
  return {
    path,
    effective: { ...settings, watch_roots: roots },
    explicit,
    defaults: each((name) => SETTINGS[name].default),
    sources: each((name) =>
      name === "watch_roots" && source === "env"
        ? "AHT_ROOTS"
        : (explicit[name] ?? null) === null
        ? "default"
        : "config"
    ),
    unknown: Object.keys(explicit).filter((name) => !isSettingName(name)),
  };
}

export interface ConfigChange {
  /** Values as JSON has them, or as typed. */
  set?: [name: string, value: unknown][];
  unset?: string[];
  /** Go back to the defaults first. The old file is kept beside the new one, which also frees a broken one. */
  reset?: boolean;
}

/** Changes settings: all of them, or none if one is not valid. */
export async function changeConfig(context: Context, { set = [], unset = [], reset }: ConfigChange): Promise<void> {
  using _lock = await lockState(context);
  const path = context.configFile, present = reset ? {} : readConfig(path);
  const values = Object.fromEntries([
    ...unset.map((name) => [Object.hasOwn(present, name) ? name : known(name), undefined]),
    ...set.map(([name, value]) => [name, checked(context, known(name), value)]),
  ]);
  for (const [name, value] of Object.entries(present)) {
    if (isSettingName(name) && value !== null && !Object.hasOwn(values, name)) checkSetting(name, value, `${path}: `);
  }
  if (reset && lstat(path)) {
    Deno.copyFileSync(path, `${path}.${localStamp(context.now())}.bak`);
    Deno.writeTextFileSync(path, "{}\n");
  }
  writeConfig(path, values);
}

function known(name: string): SettingName {
  if (isSettingName(name)) return name;
  throw new BadInput(`There is no setting ${name}.${didYouMean(name, SETTING_NAMES)} aht config lists them.`);
}

/** An empty value unsets these. For `watch_roots` it is a list with no roots. */
const PATH_SETTINGS: SettingName[] = [
  "backup_dir",
  "workspace_export_dir",
  "rsync_path",
  "backend_roots",
  "report_areas",
];

/** Paths are stored absolute, since the file is read from other folders than the one they were typed in. */
function checked(context: Context, name: SettingName, typed: unknown): Json | undefined {
  const holdsPaths = PATH_SETTINGS.includes(name);
  if (typed === null || typed === "null" || (holdsPaths && typeof typed === "string" && !typed.trim())) {
    return undefined;
  }
  const value = checkSetting(name, typed), absolute = (path: string) => expandPath(path, context);
  if (name === "backends") (value as string[]).forEach(knownAgent);
  if (name === "hotkey") parseHotkey(value as string);
  if (name === "watch_roots") return (value as string[]).map(absolute);
  if (!holdsPaths) return value;
  if (typeof value === "string") return absolute(value);
  return Object.fromEntries(
    Object.entries(value as Record<string, string | string[]>)
      .map(([key, paths]) => [key, typeof paths === "string" ? absolute(paths) : paths.map(absolute)]),
  );
}

function knownAgent(name: string): string {
  const names = AGENTS.map((agent) => agent.name);
  if (names.includes(name)) return name;
  throw new BadInput(`There is no agent ${name}.${didYouMean(name, names)} aht backends lists them.`);
}

/** Sets and clears where agents' stores are. An agent that is named twice gets two stores. */
export function changeStoreRoots(
  context: Context,
  set: [agent: string, root: string][],
  clear: string[],
): Promise<void> {
  const roots = { ...context.settings.backend_roots };
  for (const agent of clear) delete roots[Object.hasOwn(roots, agent) ? agent : knownAgent(agent)];
  for (const [agent, pairs] of Map.groupBy(set, ([agent]) => knownAgent(agent))) {
    roots[agent] = pairs.length === 1 ? pairs[0][1] : pairs.map(([, root]) => root);
  }
  return changeConfig(context, { set: [["backend_roots", Object.keys(roots).length > 0 ? roots : null]] });
}

/** Adds and removes watch roots, and gives those in force afterwards. */
export async function changeWatchRoots(context: Context, add: string[], remove: string[]): Promise<Roots> {
  const { roots } = watchRoots({ ...context, env: { ...context.env, AHT_ROOTS: undefined } });
  const removed = remove.map((typed) => {
    const path = expandPath(typed, context), real = attempt(() => realPath(path)) ?? path;
    if (!roots.includes(real)) throw new BadInput(`${path} is not one of the roots. aht roots lists them.`);
    return real;
  });
  const next = new Set([
    ...roots.filter((root) => !removed.includes(root)),
    ...add.map((typed) => typedFolder(typed, context)),
  ]);
  await changeConfig(context, { set: [["watch_roots", [...next]]] });
  return watchRoots({ ...context, settings: loadSettings(context.configFile) });
}
