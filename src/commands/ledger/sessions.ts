import { count, excerpt } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { notesOf } from "../../features/ledger/ledger.ts";
import { describeSession, sessionsOf, shortIds } from "../../features/ledger/sessions.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { filterOf, fromLedger, narrowedBy } from "./query.ts";

export const sessions: Handler = async (invocation) => {
  const { args } = invocation, [action, ...rest] = args.operands;
  if (action === "search") return await (await import("./search.ts")).searchFor(invocation, rest);
  if (args.has("file")) args.fail("--file goes with a search: aht search --file PATH.");
  if (action === "show") {
    if (rest.length !== 1) args.fail("aht sessions show takes one session id.");
    return await (await import("./show.ts")).showSession(invocation, rest[0]);
  }
  const projects = action === "list" ? rest : args.operands;
  if (projects.length + Number(args.has("project")) > 1) {
    args.fail("Give one project. Put a path with spaces in quotes.");
  }
  return await list(invocation, projects[0] ?? args.one("project"));
};

async function list(invocation: Invocation, project: string | undefined): Promise<Output> {
  const { args, terminal } = invocation, now = (await invocation.context()).now();
  const limit = args.count("limit") ?? (terminal.isTerminal && !args.has("json") ? 30 : 500);
  const filter = { ...filterOf(args, now), project };
  const { all, shortId, notes } = await fromLedger(invocation, (ledger) => ({
    all: sessionsOf(ledger, filter).filter(({ parent }) => parent === undefined),
    shortId: shortIds(ledger),
    notes: notesOf(ledger),
  }));
  const shown = all.slice(0, limit), narrowed = narrowedBy(args);
  const advice = narrowed
    ? `Try without ${narrowed}.`
    : project
    ? "If the folder was moved, run aht reconcile."
    : "aht backends shows where aht looks.";
  return {
    data: { sessions: shown.map(describeSession), total: all.length, notes },
    text: (view) =>
      view.paragraphs(
        view.table(shown.map(({ id, agent, ended, folder, title, archived }) => [
          view.style("green", shortId(id)),
          ago(ended, now),
          agent,
          view.style("dim", view.path(folder)),
          excerpt(title ?? "(untitled)", 60) + (archived ? view.style("yellow", " (only in the archive)") : ""),
        ])),
        all.length === 0 ? `No sessions found. ${advice}` : view.style(
          "dim",
          (all.length > limit ? `${limit} of ${count(all.length, "session")}; --limit N shows more. ` : "") +
            "aht show ID reads one, and aht resume-here --session ID goes on with it.",
        ),
        notes,
      ),
  };
}
