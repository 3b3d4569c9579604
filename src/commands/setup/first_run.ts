import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { type FirstRun, firstRun } from "../../features/setup/first_run.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { wantsColour } from "../../frontends/cli/terminal.ts";
import { View } from "../../frontends/cli/view.ts";
import { installedLines } from "./install.ts";

const LISTED = 10;

export const preflight: Handler = async ({ context }) => shown(await firstRun(await context(), false));

export const setup: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context();
  if (args.has("apply")) return shown(await firstRun(context, true));
  const look = await firstRun(context, false);
  if (!terminal.isInteractive || args.has("json")) return shown(look);

  const view = new View(context.home, wantsColour(terminal));
  terminal.out(view.render([...view.paragraphs(findings(view, look), installation(view, look)), ""]));
  if (
    !await context.ask({ title: "Track these projects and install aht?", details: [], yes: "Set up", no: "Not now" })
  ) {
    return { data: look, text: () => ["Nothing changed."] };
  }
  const done = await firstRun(context, true);
  return { ...shown(done), text: (view) => view.paragraphs(installation(view, done), closing(done)) };
};

function shown(data: FirstRun): Output {
  return {
    data,
    exit: data.applied && !data.install.ok ? Exit.failed : Exit.done,
    text: (view) => view.paragraphs(findings(view, data), installation(view, data), closing(data)),
  };
}

function section(view: View, title: string, rows: string[][], ...more: string[]): string[] {
  const rest = rows.length > LISTED ? [`and ${rows.length - LISTED} more`] : [];
  return [
    view.style("bold", title),
    ...[...view.table(rows.slice(0, LISTED)), ...rest, ...more].map((line) => `  ${line}`),
  ];
}

function findings(view: View, { applied, agents, projects, lost, retention }: FirstRun): string[] {
  const { planned, already, moved_or_copied, failed, notes } = projects;
  const used = planned.toSorted((a, b) => b.sessions - a.sessions);
  return view.paragraphs(
    [
      view.style("bold", agents.length > 0 ? "Agents" : "No coding agent was found yet"),
      ...view.table(agents.map(({ label, sessions }) => [label, count(sessions, "session")]), "  "),
    ],
    section(
      view,
      `Projects: ${planned.length} ${applied ? "now tracked" : "to track"}${
        already > 0 ? `, ${already} tracked already` : ""
      }`,
      used.map(({ real, sessions }) => [view.path(real), count(sessions, "session")]),
      ...failed.map(({ real, error }) => `${view.path(real)} cannot be tracked: ${error}`),
      ...moved_or_copied.map((path) => `${view.path(path)} was moved or copied: aht reconcile`),
    ),
    lost.length > 0 && section(
      view,
      `Lost history: ${count(lost.length, "folder")}`,
      lost.map(({ orig_path, sessions, states }) => [
        view.path(orig_path),
        [...sessions > 0 ? [count(sessions, "session")] : [], ...states].join(", "),
      ]),
      "aht orphans --match suggests where each belongs.",
    ),
    retention.length > 0 && section(
      view,
      "What the agents delete by themselves",
      retention.map(({ summary, warning }) => [warning ? `${summary} ${warning}` : summary]),
      "aht backs it up, and aht retention shows how to keep it.",
    ),
    notes,
  );
}

function installation(view: View, { install }: FirstRun): string[] {
  return [view.style("bold", "Installation"), ...installedLines(view, install).map((line) => line && `  ${line}`)];
}

function closing({ applied, install }: FirstRun): string {
  if (!applied) return "Nothing changed. aht setup --apply tracks the projects and installs aht.";
  return install.ok
    ? "Done. Move, rename and copy your projects as you like. aht doctor checks every piece."
    : "The rest is set up. Fix what failed, and run aht install again.";
}
