import { join } from "node:path";
import { attempt, messageOf } from "../../base/errors.ts";
import { Claims } from "../../projects/claims.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import { loadState, type State } from "../../projects/state.ts";

/**
 * What aht knows about projects, as far as it can be read. Without it history is only filed by its folder, which is
 * no reason to leave it without a backup. The result must never be saved.
 */
export function stateForBackup(context: Context): { state: State; notes: string[] } {
  try {
    return { state: loadState(context), notes: [] };
  } catch (error) {
    const withNoFiles = { ...context, dataFolder: join(context.dataFolder, "absent") };
    const registry = attempt(() => new Registry(context)) ?? new Registry(withNoFiles);
    return { state: { registry, claims: new Claims(withNoFiles) }, notes: [messageOf(error)] };
  }
}
