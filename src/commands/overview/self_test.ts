import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { type SelfTest, selfTest, type StepResult } from "../../features/self_test/self_test.ts";
import type { Output } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import type { Context } from "../../projects/context.ts";

export async function selfTestOutput(context: Context): Promise<Output> {
  const data = await selfTest(context);
  return {
    data,
    exit: data.ok ? Exit.done : Exit.failed,
    text: (view) =>
      view.paragraphs(
        facts(data),
        view.table(data.steps.map((step) => stepRow(view, step))),
        data.ok
          ? "Every step passed."
          : "A step failed. This report holds nothing private, so paste it into a bug report.",
      ),
  };
}

function facts({ version, build, system, system_release, deno, installed, watcher }: SelfTest): string[] {
  const state = [
    watcher.running ? "running" : "not running",
    ...watcher.polling ? ["by polling"] : [],
    ...watcher.denied_folders > 0 ? [`denied ${count(watcher.denied_folders, "folder")}`] : [],
  ];
  return [
    `aht ${version} (${build}) on ${system} ${system_release}, Deno ${deno}`,
    `Tested: ${installed ? "the installed program" : "this program, as aht is not installed"}`,
    `Your own watcher: ${state.join(", ")}`,
  ];
}

function stepRow(view: View, { step, status, ms, error }: StepResult): string[] {
  if (status === "not run") return [view.style("dim", "-"), step, "not run"];
  return status === "passed"
    ? [view.style("green", "ok"), step, `${ms} ms`]
    : [view.style("red", "FAIL"), step, error!];
}
