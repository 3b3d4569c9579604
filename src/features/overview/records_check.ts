import { agentNamed } from "../../agents/mod.ts";
import { count } from "../../base/text.ts";
import { unknownRecords } from "../ledger/facts.ts";
import { withLedger } from "../ledger/ledger.ts";
import { type Check, orPassed, warned } from "./check.ts";

const MOST_NAMED = 8;

/** Records that a reader does not know, which searches and reports therefore lack. */
export const RECORDS_CHECK: Check = {
  name: "records",
  async run(context) {
    const unknown = await withLedger(context, unknownRecords);
    const findings = [...Map.groupBy(unknown, ({ agent }) => agent)].map(([agent, types]) => {
      const total = types.reduce((sum, { records }) => sum + records, 0);
      const named = types.slice(0, MOST_NAMED).map(({ type, records }) => `${type} (${records})`);
      if (types.length > MOST_NAMED) named.push(`${types.length - MOST_NAMED} more types`);
      return warned(
        `${agentNamed(agent)?.label ?? agent}: aht cannot read ${count(total, "record")}: ${named.join(", ")}`,
        "They are moved and backed up, but not searched or counted. A later aht may know them",
      );
    });
    return orPassed(findings, "every record is of a known type");
  },
};
