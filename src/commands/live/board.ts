import { sleep } from "../../base/locks.ts";
import { excerpt } from "../../base/text.ts";
import { type Board, HERE, inOrder, readBoard } from "../../features/live/board.ts";
import { duration } from "../../features/live/duration.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Invocation } from "../../frontends/cli/command.ts";
import { type View, viewFor } from "../../frontends/cli/view.ts";

const STYLES = { waiting: "yellow", working: "green", idle: "dim", unknown: "dim" } as const;
const LOOK_MS = 1000, ASK_MS = 15_000;
/** The cursor goes home, and long lines are cut while they are written. */
const TOP = "\x1b[H\x1b[J\x1b[?7l", WRAP = "\x1b[?7h";

export const board: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context();
  if (args.has("watch")) return await watch(invocation, context);
  const data = await readBoard(context, { local: args.has("local") });
  return { data, text: (view) => lines(view, data, context.now()) };
};

function lines(view: View, { sessions, unreachable, notes }: Board, now?: number): string[] {
  const rows = sessions.map(({ machine, agent, project, title, state, waiting_for, pid, since }) => [
    view.style(STYLES[state], state),
    since && now ? duration(now - since * 1000) : "",
    agent,
    machine === HERE ? view.path(project ?? "") : `${machine}:${project ?? ""}`,
    view.style("dim", `${pid ?? ""}`),
    excerpt(title ?? "", waiting_for ? 32 : 60) + (waiting_for ? view.style("yellow", `  → ${waiting_for}`) : ""),
  ]);
  return view.paragraphs(
    rows.length > 0 ? view.table(rows) : "No session is open.",
    sessions.some(({ machine }) => machine === HERE) && view.style("dim", "aht goto PID brings one to the front."),
    [...unreachable.map(({ machine, error }) => error.includes(machine) ? error : `${machine}: ${error}`), ...notes],
  );
}

/** Until it is interrupted. Other machines are asked less often, and never hold up the rows from here. */
async function watch({ args, terminal }: Invocation, context: Context): Promise<never> {
  const view = viewFor(terminal, context.home), redraws = terminal.isTerminal && !args.has("json");
  const asks = !args.has("local") && Object.keys(context.settings.remotes).length > 0;
  let far: Omit<Board, "notes"> = { sessions: [], unreachable: [] }, askAt = asks ? 0 : Infinity, shown;
  for (;; await sleep(LOOK_MS)) {
    if (context.now() >= askAt) {
      askAt = Infinity;
      const { sessionsElsewhere } = await import("../../features/live/elsewhere.ts");
      sessionsElsewhere(context, Object.keys(context.settings.remotes)).then((answer) => {
        far = answer;
        askAt = context.now() + ASK_MS;
      });
    }
    const here = await readBoard(context, { local: true });
    const data = { ...here, ...far, sessions: inOrder([...here.sessions, ...far.sessions]) };
    const text = args.has("json")
      ? `${JSON.stringify(data)}\n`
      : view.render(redraws ? lines(view, data, context.now()) : [...lines(view, data), ""]);
    if (text !== shown) terminal.out(redraws ? TOP + text + WRAP : text);
    shown = text;
  }
}
