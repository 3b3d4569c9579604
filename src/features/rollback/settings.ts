import { readConfig } from "../../base/config.ts";
import { isDeepStrictEqual } from "node:util";
import type { SettingChange } from "../../projects/operations.ts";
import { refuseRemovalInUse } from "../handover/remote/remotes.ts";
import { noteStaying, type Rollback } from "./result.ts";

/** Gives each setting its earlier value, unless it has been changed again. */
export async function revertSettings(rollback: Rollback): Promise<void> {
  const { transaction, operation: { settings = [] }, reverted } = rollback;
  if (settings.length === 0) return;
  const { context, options } = transaction;
  const today = readConfig(context.configFile);
  const unchanged = settings.filter(({ name, after }) => isDeepStrictEqual(today[name], after));
  for (const { name, before } of settings.filter((change) => !unchanged.includes(change))) {
    if (!isDeepStrictEqual(today[name], before)) noteStaying(rollback, `${name} has been changed since, and stays.`);
  }
  for (const name of machinesAddedBy(unchanged)) refuseRemovalInUse(transaction.registry, name);
  for (const { name, before } of unchanged) reverted.records.push({ becomes: "setting", name, value: before });

  const { putSettingsBack } = await import("../settings/change.ts");
  transaction.note(...await putSettingsBack(context, unchanged, options.apply));
}

/** The machines that would be gone without these changes. */
function machinesAddedBy(changes: SettingChange[]): string[] {
  const { before, after } = changes.find(({ name }) => name === "remotes") ?? {};
  return Object.keys(after ?? {}).filter((name) => !Object.keys(before ?? {}).includes(name));
}
