import { messageOf } from "../../base/errors.ts";
import type { Context } from "../../projects/context.ts";
import { surveyStores } from "../../projects/stores.ts";
import { type Remarks, transact } from "../../projects/transaction.ts";
import { retentionOf, type RetentionRow, retentionRows } from "./retention.ts";

export interface RetentionReport extends Remarks {
  applied: boolean;
  /** As things stand after any change. */
  agents: RetentionRow[];
  changes: { agent: string; file: string | null; setting: string | null; error: string | null }[];
}

/** What the agents will delete. With `keep`, their clean-up is turned off in their own settings. */
export function retention(
  context: Context,
  { keep, apply, steps }: { keep: boolean; apply: boolean; steps?: boolean },
): Promise<RetentionReport> {
  return transact(context, { apply: keep && apply, steps }, async (transaction) => {
    const surveys = await surveyStores(context, transaction);
    const changes: RetentionReport["changes"] = [];
    for (const survey of keep ? surveys : []) {
      const [row] = await retentionRows(context, [survey]);
      if (!row?.deletes) continue;
      const error = await retentionOf(survey).then((rules) => transaction.apply(() => rules!.keep()))
        .then((result) => result.status === "done" ? null : result.reason, messageOf);
      changes.push({ agent: row.agent, file: row.file, setting: row.setting, error });
      if (apply && !error) context.log.write("info", `Turned off ${row.setting} in ${row.file}`);
    }
    return { applied: keep && apply, agents: await retentionRows(context, surveys), changes, ...transaction.remarks };
  });
}
