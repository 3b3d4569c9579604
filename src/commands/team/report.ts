import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { ago, localTime } from "../../base/time.ts";
import { watcherStatus } from "../../features/setup/watcher_status.ts";
import { deliveryWords, teamStatus } from "../../features/team/health.ts";
import { type RouteRow, routeRows, type Window } from "../../features/team/routes.ts";
import { upload } from "../../features/team/upload.ts";
import type { Context } from "../../projects/context.ts";
import type { Invocation, Output } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";
import type { View } from "../../frontends/cli/view.ts";

const OFF = "Team upload is off: nothing leaves this machine. To set it up: aht team login --api-url URL";

/** The workspaces, their routes and how delivery stands, between two more paragraphs. */
export function report(context: Context, before?: string, after?: string): Output & { data: object; ok: boolean } {
  const routes = routeRows(context), { workspaces, problems } = teamStatus(context);
  const unwatched = routes.length > 0 && !watcherStatus(context).running;
  return {
    data: { workspaces, routes, problems },
    ok: problems.length === 0,
    text: (view) =>
      workspaces.length === 0 ? [OFF] : view.paragraphs(
        before,
        ...workspaces.map((workspace) => {
          const { key, name, api_url, principal, last_delivered: last } = workspace;
          const rows = routes.filter((route) => route.workspace === key).map((route) => routeCells(view, route));
          return [
            `${view.style("bold", name)} at ${api_url}${principal && `, as ${principal}`}`,
            `  ${deliveryWords(workspace)}${last ? `; last delivery ${ago(last, context.now())}` : ""}`,
            ...rows.length > 0 ? view.table(rows, "  ") : ["  Nothing goes there yet: aht team route PATH"],
          ];
        }),
        [
          ...problems.map(({ detail, fix }) => `${detail}: ${fix}`),
          ...unwatched ? ["No watcher runs, so only aht team sync uploads: aht install"] : [],
        ].map((line) => `${view.style("yellow", "!")} ${line}`),
        after,
      ),
  };
}

function routeCells(view: View, { path, name, since, present }: RouteRow): string[] {
  const reach = since === 0 ? "all sessions" : `sessions active since ${localTime(since).slice(0, 10)}`;
  return [view.path(path ?? name), present ? reach : "waits, as it is not at this path: aht reconcile"];
}

export async function uploaded({ args, terminal }: Invocation, context: Context): Promise<Output> {
  using progress = progressLine(terminal);
  const auto = args.has("auto"), delivered = await upload(context, { auto, retry: args.has("retry"), progress });
  const { data, text, ok } = report(context, `${count(delivered, "batch", "batches")} delivered.`);
  // The watcher would rest a failed job for far longer than the wait before the next attempt.
  return { data: { delivered, ...data }, text, exit: ok || auto ? Exit.done : Exit.failed };
}

export async function afterRouting(invocation: Invocation, context: Context, window?: Window): Promise<Output> {
  if (window) return await uploaded(invocation, context);
  const hint = routeRows(context).length > 0 ? "To upload earlier sessions too: aht team backfill 30d" : undefined;
  return report(context, undefined, hint);
}
