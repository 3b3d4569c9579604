import { agentNamed } from "../../agents/mod.ts";
import { byteSize, count } from "../../base/text.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import { type HandedOver, handOver } from "../../features/handover/handover.ts";
import { some } from "../../features/trees/warnings.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { type View, viewFor } from "../../frontends/cli/view.ts";
import { exitFor, objectionLines } from "../relay/report.ts";
import { folderOf, reaching, remotePath } from "./common.ts";

export const handover: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context(), folder = folderOf(invocation, context);
  const options = {
    apply: args.has("apply"),
    to: args.one("to"),
    path: remotePath(invocation),
    task: args.one("task"),
    session: args.one("session"),
    agent: args.one("agent"),
    include: args.all("include").map((path) => realPath(expandPath(path, context))),
    start: !args.has("no-start"),
    allowProcesses: args.has("allow-processes"),
  };
  const data = await reaching(invocation, (reach) => handOver(context, folder, { ...options, ...reach }));
  const text = (view: View) => view.paragraphs(overview(view, data), objectionLines(view, data), nextStep(view, data));
  if (!data.applied || !args.has("attach") || !terminal.isInteractive || args.has("json")) {
    return { data, text, exit: exitFor(data) };
  }
  const view = viewFor(terminal, context.home);
  terminal.out(view.render(text(view)));
  return await (await import("./attach.ts")).attach(invocation);
};

function overview(view: View, result: HandedOver): string[] {
  const { project, remote, path, files = 0, bytes = 0, send_files = 0, send_bytes = 0, remove_files, keys } = result;
  if (!path) return [];
  const verb = result.applied ? "sent" : "to send", { history = [], extras, agent, session } = result;
  const share = send_files === files
    ? ""
    : send_files > 0
    ? `${send_files} ${verb}, ${byteSize(send_bytes)}`
    : "all there";
  const rows = [
    ["Files", `${count(files, "file")}, ${byteSize(bytes)}`, share + (remove_files ? `, ${remove_files} deleted` : "")],
    ...history.map(({ agent, sessions, bytes, send_bytes }) => [
      agentNamed(agent)!.label,
      `${count(sessions, "session")}, ${byteSize(bytes)}`,
      send_bytes === 0 ? "all there" : "",
    ]),
  ].map(([what, size, share]) => [what, size + (share && ` (${share})`)]);
  if (extras.length > 0) rows.push(["Included", some(extras.map((extra) => view.path(extra)))]);
  if (keys) {
    const places = [...keys.in_history > 0 ? ["the history"] : [], ...keys.files];
    rows.push(["Keys", keys.count > 0 ? view.style("yellow", `${keys.count}, in ${some(places)}`) : "none found"]);
  }
  if (result.started && agent) {
    const what = session ? `session ${session}` : "a new session";
    rows.push([result.applied ? "Running" : "Starts", `${agentNamed(agent)!.label}, ${what}`]);
  }
  return [`${view.path(project)} → ${remote}:${path}`, ...view.table(rows, "  ")];
}

function nextStep(view: View, { applied, blockers, project, remote, started }: HandedOver): string {
  if (blockers.length > 0) return "Nothing was sent.";
  if (!applied) return "Nothing changed. Run again with --apply to hand it over.";
  const word = view.word(project);
  return `It is on ${remote}. ${
    started ? `aht attach ${word} opens the session, and ` : ""
  }aht reclaim ${word} takes it back.`;
}
