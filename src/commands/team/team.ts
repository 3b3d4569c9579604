import { count } from "../../base/text.ts";
import { logOut } from "../../features/team/account.ts";
import { addRoutes, backfill, projectAt, removeRoute, type Window } from "../../features/team/routes.ts";
import { readTeam, workspaceMeant } from "../../features/team/settings.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { login } from "./login.ts";
import { afterRouting, report, uploaded } from "./report.ts";
import { WINDOWS } from "./table.ts";

interface Action {
  flags?: string[];
  takesOperand?: boolean;
  run(invocation: Invocation, context: Context): Output | Promise<Output>;
}

const KEPT_THERE = "What was uploaded stays on the server.";

const ACTIONS: Record<string, Action> = {
  status: { run: (_, context) => report(context) },
  login: { flags: ["api-url", "app-url", "api-key-stdin", "project", "backfill"], run: login },
  logout: { flags: ["workspace"], run: logout },
  route: { flags: ["workspace", "remove", "backfill"], takesOperand: true, run: route },
  backfill: { flags: ["project", "apply"], takesOperand: true, run: reachBack },
  sync: { flags: ["retry", "auto"], run: uploaded },
};

export const team: Handler = async (invocation) => {
  const { args } = invocation, [name = "status", operand] = args.operands, action = ACTIONS[name];
  // A flag that is passed over could make the user think that less is shared than is.
  const stray = Object.values(ACTIONS).flatMap(({ flags = [] }) => flags)
    .find((flag) => args.has(flag) && !action.flags?.includes(flag));
  if (stray) args.fail(`aht team ${name} does not take --${stray}.`);
  if (operand !== undefined && !action.takesOperand) args.fail(`aht team ${name} does not take ${operand}.`);
  return await action.run(invocation, await invocation.context());
};

async function logout({ args }: Invocation, context: Context): Promise<Output> {
  const workspace = await logOut(context, args.one("workspace"));
  return {
    data: { logged_out: workspace },
    text: () => [`Logged out of ${workspace.name}: its key, routes and unsent batches are deleted.`, KEPT_THERE],
  };
}

async function route(invocation: Invocation, context: Context): Promise<Output> {
  const { args } = invocation, typed = args.operands[1] ?? ".";
  if (args.has("remove")) {
    const removed = await removeRoute(context, typed);
    return {
      data: { removed },
      text: (view) => [`${view.path(removed.path ?? removed.name)} is no longer uploaded. ${KEPT_THERE}`],
    };
  }
  const workspace = workspaceMeant(readTeam(context), args.one("workspace"));
  const window = args.one("backfill") as Window | undefined;
  await addRoutes(context, workspace, [projectAt(context, typed)], window);
  return await afterRouting(invocation, context, window);
}

async function reachBack(invocation: Invocation, context: Context): Promise<Output> {
  const { args } = invocation, typed = args.operands[1] ?? WINDOWS[0], apply = args.has("apply");
  const window = WINDOWS.find((window) => window === typed) ??
    args.fail(`The window must be one of ${WINDOWS.join(", ")}, not ${typed}.`);
  const rows = await backfill(context, { window, projects: args.all("project"), apply });
  const done = apply ? await uploaded(invocation, context) : undefined;
  return {
    data: { applied: apply, window, backfill: rows, ...done?.data as object },
    exit: done?.exit,
    text: (view) =>
      view.paragraphs(
        view.table(rows.map(({ path, name, sessions }) => [view.path(path ?? name), count(sessions, "more session")])),
        done?.text(view) ?? "Nothing was uploaded. Run again with --apply to upload them.",
      ),
  };
}
