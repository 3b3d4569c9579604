import { byteSize, count } from "../../base/text.ts";
import { backupProblems } from "../../features/archive/problems.ts";
import { type Status, status as readStatus } from "../../features/overview/status.ts";
import { deliveryWords } from "../../features/team/health.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";

export const status: Handler = async (invocation) => {
  const data = await readStatus(await invocation.context());
  return {
    data,
    text: (view) =>
      view.paragraphs(
        `aht ${data.version}, data in ${view.path(data.aht_home)}`,
        view.table(facts(view, data)),
        needs(view, data).map((line) => `${view.style("yellow", "!")} ${line}`),
      ),
  };
};

function facts(view: View, status: Status): string[][] {
  const { tracked, backends, watch_roots, policies, watcher, hooks, backups } = status;
  const hooked = backends.filter(({ name }) => hooks.some(({ agent, installed }) => installed && agent === name));
  const last = backups.last_run &&
    `last on ${backups.last_run.slice(0, 16).replace("T", " at ")}, ${byteSize(backups.bytes)}`;
  const agents = backends.filter(({ available, enabled }) => available && enabled);
  return [
    ["Projects", `${tracked} tracked`],
    [
      "Agents",
      agents.map(({ label, sessions }) => `${label} (${count(sessions, "session")})`).join(", ") || "none found",
    ],
    ["Watcher", watcher.detail],
    ["Hooks", hooked.map(({ label }) => label).join(", ") || "none"],
    ["Backups", `${last || "none yet"}${backups.enabled ? "" : " (automatic backups are off)"}`],
    ...status.handover.away.map(({ project, remote }) => ["Away", `${view.path(project)} is on ${remote}`]),
    ...status.team.workspaces.map((workspace) => ["Team", `${workspace.name}: ${deliveryWords(workspace)}`]),
    ["Roots", watch_roots.map((root) => view.path(root)).join(", ") || "none"],
    ["Policies", `moves: ${policies.moves}, copies: ${policies.copies}, new projects: ${policies.news}`],
  ];
}

/** What needs the user, each with the command that deals with it. */
function needs(view: View, status: Status): string[] {
  const { tracked, orphans, undecided_moves, declined_moves, unfinished_operations, log, watcher } = status;
  const { vanished } = status.backups;
  const unseen = status.missing - undecided_moves.length - declined_moves;
  return [
    status.registry_loss !== null &&
    `The list of projects is ${status.registry_loss}: aht reconcile --notify rebuilds it`,
    tracked === 0 && "No folder is tracked yet: aht setup",
    ...undecided_moves.map(({ from, to }) =>
      `${view.path(from)} has moved to ${view.path(to)}: aht reconcile --apply --only ${view.word(to)}`
    ),
    ...status.unasked_moves.map(({ from, to, operation }) =>
      `History followed ${view.path(from)} to ${view.path(to)}. To take that back: aht rollback ${operation} --apply`
    ),
    ...status.undecided_copies.map(({ src, copy_path }) =>
      `${view.path(copy_path)} is a copy of ${view.path(src)} (add --copies independent for no history): ` +
      `aht reconcile --apply --only ${view.word(copy_path)}`
    ),
    watcher.paused && "The watcher is paused: aht resume",
    !watcher.running && watcher.owner !== "none" && tracked > 0 && "No watcher follows your moves: aht install",
    watcher.denied !== null &&
    `${watcher.denied.problem}. ${watcher.denied.fix}${watcher.denied.permission ? ": aht doctor --open-privacy" : ""}`,
    unseen > 0 &&
    `${count(unseen, "tracked folder is not at its path", "tracked folders are not at their paths")}: aht reconcile`,
    declined_moves > 0 && `You have declined ${count(declined_moves, "move")}: aht reconcile shows which`,
    ...status.waiting.map(({ path, sessions }) =>
      `${view.path(path)}: ${
        sessions > 0 ? count(sessions, "session waits", "sessions wait") : "folder state waits"
      } to be relinked: aht reconcile --notify`
    ),
    unfinished_operations > 0 && "An operation was interrupted: aht reconcile --notify finishes it",
    orphans > 0 &&
    `${count(orphans, "folder")} with history no longer ${orphans === 1 ? "exists" : "exist"}: aht orphans --match`,
    ...status.retention.filter(({ within_week, warning }) => within_week > 0 || warning)
      .map(({ summary, warning }) => `${warning ?? summary} See aht retention`),
    vanished !== null &&
    `${count(vanished.sessions, "session")} left the agents' stores at once: aht restore --all brings them back`,
    ...status.handover.mirrored.filter(({ status = "ok" }) => status !== "ok")
      .map(({ project, status }) => `The mirror of ${view.path(project)} is behind: ${status}`),
    ...[...backupProblems(status.backups), ...status.team.problems].map(({ detail, fix }) => `${detail}: ${fix}`),
    ...status.backends.flatMap(({ problems }) => problems),
    log.recent_problems.length > 0 && "The log has recent warnings: aht logs --errors",
  ].filter((line) => line !== false);
}
