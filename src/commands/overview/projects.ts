import { byteSize, count } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { listProjects, type ProjectRow } from "../../features/overview/projects.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { resetWords } from "../insight/reset_words.ts";

export const projects: Handler = async (invocation) => {
  const context = await invocation.context(), data = await listProjects(context);
  const paths = new Set(data.projects.map(({ real_path }) => real_path));
  return {
    data,
    text: (view) =>
      data.projects.length === 0 ? ["No folder is tracked yet. Run aht adopt."] : view.paragraphs(
        view.table(data.projects.map((row) => [
          (row.worktree_of && paths.has(row.worktree_of) ? "└ " : "") + view.path(row.real_path),
          row.last_activity ? ago(row.last_activity * 1000, context.now()) : "",
          count(row.sessions, "session"),
          view.style("dim", row.bytes ? byteSize(row.bytes) : ""),
          row.agents.join(", "),
          view.style("yellow", remarks(view, row, context.now()).filter(Boolean).join(", ")),
        ])),
        data.notes,
      ),
  };
};

function remarks(view: View, row: ProjectRow, now: number): (string | false | null)[] {
  const { moved_to, exists, open, waiting, away, limit } = row;
  return [
    moved_to ? `moved to ${view.path(moved_to)}` : !exists && "missing",
    open && (open === "unknown" ? "open" : open),
    limit && `usage limit${limit.until ? `, ${resetWords(limit.until, now)}` : ""}`,
    waiting > 0 && `${waiting} not relinked yet`,
    away && `away on ${away}`,
  ];
}
