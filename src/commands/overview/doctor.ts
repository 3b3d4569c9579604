import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { doctor as examine } from "../../features/overview/doctor.ts";
import { openMissingPermission } from "../../features/setup/denied_folders.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const doctor: Handler = async (invocation) => {
  if (invocation.args.has("self-test")) {
    return await (await import("./self_test.ts")).selfTestOutput(await invocation.context());
  }
  if (invocation.args.has("open-privacy")) {
    const permission = await openMissingPermission(await invocation.context()) ?? null;
    const line = permission ? `Allow aht in ${permission.name}.` : "The watcher reports no missing permission.";
    return { data: { permission }, text: () => [line] };
  }
  const data = await examine(await invocation.context()), failures = data.checks.filter(({ ok }) => !ok).length;
  return {
    data,
    exit: data.ok ? Exit.done : Exit.failed,
    text: (view) =>
      view.paragraphs(
        view.table(data.checks.flatMap(({ check, ok, warning, detail, fix }) => [
          [
            view.style(!ok ? "red" : warning ? "yellow" : "green", !ok ? "FAIL" : warning ? "note" : "ok"),
            check,
            detail,
          ],
          ...fix ? [["", "", view.style("bold", `→ ${fix}`)]] : [],
        ])),
        data.ok ? "Every piece works." : `${count(failures, "check")} failed.`,
      ),
  };
};
