import { loadSettings, readConfig } from "../../base/config.ts";
import type { Json } from "../../base/json.ts";
import { isSettingName, SETTING_NAMES, type SettingName, SETTINGS } from "../../base/settings.ts";
import type { Context } from "../../projects/context.ts";
import { watchRoots } from "../../projects/roots.ts";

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
