import { readConfig, settingsOf, writeConfig } from "../../base/config.ts";
import { attempt, BadInput } from "../../base/errors.ts";
import type { Json } from "../../base/json.ts";
import { isSettingName, SETTING_NAMES, type SettingName, type Settings } from "../../base/settings.ts";
import { didYouMean } from "../../base/text.ts";
import { localStamp } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { newOperationId, recordOperation, type SettingChange } from "../../projects/operations.ts";
import { lockState } from "../../projects/transaction.ts";
import { rememberBackupFolder } from "../archive/location.ts";
import { storedValue } from "./values.ts";

export interface ConfigChange {
  /** Values as JSON has them, or as typed. */
  set?: [name: string, value: unknown][];
  unset?: string[];
  /** Go back to the defaults first. The old file is kept beside the new one, which also frees a broken one. */
  reset?: boolean;
}

export interface SettingsPlan {
  changes: SettingChange[];
  reset: boolean;
  /** All of them, as they will be. */
  settings: Settings;
}

/** Checks a change, and works out what it does to the file. Throws BadInput if one value is not valid. */
export function planSettings(context: Context, { set = [], unset = [], reset = false }: ConfigChange): SettingsPlan {
  const path = context.configFile;
  const readable = reset ? attempt(() => readConfig(path)) : readConfig(path);
  const before = readable ?? {};
  const after: Record<string, Json | undefined> = reset ? {} : { ...before };
  for (const name of unset) delete after[Object.hasOwn(before, name) ? name : knownSetting(name)];
  for (const [name, value] of set) after[name] = storedValue(context, knownSetting(name), value);
  const settings = settingsOf(after, path);
  const changes = Object.keys({ ...before, ...after })
    .map((name) => ({ name, before: before[name], after: after[name] }))
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
  const hasSomethingToReset = readable === undefined || Object.keys(readable).length > 0;
  return { changes, settings, reset: reset && hasSomethingToReset };
}

/** Writes what was planned, as an operation. The backups follow a new `backup_dir`, and it gives notes on that. */
export function applySettings(context: Context, plan: SettingsPlan): Promise<string[]> {
  return takingBackupsAlong(context, plan.changes, () => writeSettings(context, plan));
}

/** Gives settings their values from before a change, under aht's lock. Throws BadInput if those are not valid. */
export async function putSettingsBack(context: Context, changes: SettingChange[], apply: boolean): Promise<string[]> {
  const path = context.configFile;
  const earlier = Object.fromEntries(changes.map(({ name, before }) => [name, before]));
  settingsOf({ ...readConfig(path), ...earlier }, path);
  if (!apply || changes.length === 0) return [];
  return await takingBackupsAlong(context, changes, () => {
    writeConfig(path, earlier);
    context.rereadSettings();
  });
}

async function takingBackupsAlong(
  context: Context,
  changes: SettingChange[],
  write: () => void | Promise<void>,
): Promise<string[]> {
  const movesBackups = changes.some(({ name }) => name === "backup_dir");
  // A broken file, which only a reset gets past, names no folder.
  if (movesBackups) attempt(() => rememberBackupFolder(context));
  await write();
  return movesBackups ? await (await import("../archive/change.ts")).followBackupDir(context) : [];
}

async function writeSettings(context: Context, { changes, reset }: SettingsPlan): Promise<void> {
  if (changes.length === 0 && !reset) return;
  using _lock = await lockState(context);
  const path = context.configFile;
  const title = reset ? "Reset the settings" : `Set ${changes.map(({ name }) => name).join(", ")}`;
  recordOperation(context, { id: newOperationId(context), kind: "config", title, settings: changes });
  if (reset) {
    const kept = attempt(() => readConfig(path)) ?? {};
    Deno.copyFileSync(path, `${path}.${localStamp(context.now())}.bak`);
    Deno.writeTextFileSync(path, "{}\n");
    writeConfig(path, kept);
  }
  writeConfig(path, Object.fromEntries(changes.map(({ name, after }) => [name, after])));
  context.rereadSettings();
}

/** Changes settings: all of them, or none if one is not valid. */
export async function changeConfig(context: Context, change: ConfigChange): Promise<void> {
  await applySettings(context, planSettings(context, change));
}

function knownSetting(name: string): SettingName {
  if (isSettingName(name)) return name;
  throw new BadInput(`There is no setting ${name}.${didYouMean(name, SETTING_NAMES)} aht config lists them.`);
}
