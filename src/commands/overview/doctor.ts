import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { type Checked, doctor as checkEverything } from "../../features/overview/doctor.ts";
import { openMissingPermission } from "../../features/setup/denied_folders.ts";
import { table, type Text, toned } from "../contract/blocks.ts";
import { query, task } from "../contract/work.ts";
import { doctor } from "./specs.ts";

export const runChecks = query(doctor, async ({ context }) => {
  const data = await checkEverything(context);
  const failures = data.checks.filter(({ ok }) => !ok).length;
  return {
    data,
    exit: data.ok ? Exit.done : Exit.failed,
    view: () => [
      table(data.checks.flatMap(rowsOf)),
      data.ok ? "Every piece works." : `${count(failures, "check")} failed.`,
    ],
  };
});

export const openPrivacy = task(doctor, async ({ context }) => {
  const permission = await openMissingPermission(context) ?? null;
  return {
    data: { permission },
    effects: { changes: [], leftToYou: permission ? [`Allow aht in ${permission.name}.`] : [] },
    view: () => !permission && "The watcher reports no missing permission.",
  };
});

function rowsOf(checked: Checked): Text[][] {
  const finding = [verdictOf(checked), checked.check, checked.detail];
  return checked.fix ? [finding, ["", "", toned("strong", `→ ${checked.fix}`)]] : [finding];
}

function verdictOf({ ok, warning }: Checked): Text {
  if (!ok) return toned("bad", "FAIL");
  return warning ? toned("warning", "note") : toned("good", "ok");
}
