import { checkSetting, readConfig, settingsOf } from "../../base/config.ts";
import { messageOf } from "../../base/errors.ts";
import type { Json } from "../../base/json.ts";
import { isSettingName, SETTING_NAMES, type SettingName, SETTINGS } from "../../base/settings.ts";
import { type Context, withSettings } from "../../projects/context.ts";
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
  /** Only where it was asked for: what is wrong with each value that cannot be used. Its default stands in. */
  invalid?: Record<string, string>;
}

/** The settings as the file has them now. Throws BadInput for a value that cannot be used, unless `listsInvalid`. */
export function viewConfig(context: Context, { listsInvalid = false } = {}): ConfigView {
  const path = context.configFile;
  const explicit = readConfig(path);
  const invalid = listsInvalid ? invalidValues(explicit) : undefined;
  const usable = Object.entries(explicit).filter(([name]) => !invalid || !Object.hasOwn(invalid, name));
  const settings = settingsOf(Object.fromEntries(usable), path);
  const { roots, source } = watchRoots(withSettings(context, settings));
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
    ...invalid && { invalid },
  };
}

function invalidValues(explicit: Record<string, Json>): Record<string, string> {
  const problems: Record<string, string> = {};
  for (const name of SETTING_NAMES.filter((name) => (explicit[name] ?? null) !== null)) {
    try {
      checkSetting(name, explicit[name]);
    } catch (error) {
      problems[name] = messageOf(error);
    }
  }
  return problems;
}
