import * as v from "valibot";
import { BadInput, unlessAbsent } from "./errors.ts";
import { readText, writeAtomic } from "./files.ts";
import type { Json } from "./json.ts";
import { editJsonc, parseJsonc } from "./jsonc.ts";
import { SETTING_NAMES, type SettingName, SETTINGS, type Settings } from "./settings.ts";

/** What `config.json` holds, unchecked, with keys that this version does not know. Throws BadInput on bad syntax. */
export function readConfig(path: string): Record<string, Json> {
  const text = readText(path);
  return text === undefined ? {} : parseJsonc(text, path);
}

/** A setting's value from JSON or from typed text. Throws BadInput that says what is allowed. */
export function checkSetting(name: SettingName, value: unknown, where = ""): Json {
  const { kind } = SETTINGS[name];
  const result = v.safeParse(kind.schema(), value);
  if (!result.success) throw new BadInput(`${where}${name} must be ${kind.expects}, not ${JSON.stringify(value)}.`);
  return result.output;
}

/** The settings in force. Throws BadInput that names the file and the cause: defaults could act against the user. */
export function loadSettings(path: string): Settings {
  return settingsOf(readConfig(path), path);
}

/** The settings that a `config.json` with this content stands for. */
export function settingsOf(config: Record<string, Json | undefined>, path: string): Settings {
  return Object.fromEntries(SETTING_NAMES.map((name) => {
    const value = config[name] ?? null;
    return [name, value === null ? SETTINGS[name].default : checkSetting(name, value, `${path}: `)];
  })) as Settings;
}

/** Sets keys of `config.json`, or removes those given as undefined. The rest of the file stays as it was saved. */
export function writeConfig(path: string, values: Record<string, Json | undefined>): void {
  readConfig(path);
  const text = unlessAbsent(() => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(path))) ?? "";
  writeAtomic(path, editJsonc(text, Object.entries(values).map(([name, value]) => ({ at: [name], value }))));
}
