import { mask } from "../../base/mask.ts";
import { lookAround } from "../../features/workspace/capture.ts";
import { seatOfSession } from "../../features/workspace/goto.ts";
import { noteRenames } from "../../features/workspace/tab_names.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const tabNames: Handler = async ({ args, context: makeContext }) => {
  const typed = args.one("rename"), to = args.one("to")?.trim(), syncAll = args.has("sync-all");
  if ((typed === undefined) !== (to === undefined)) args.fail("--rename and --to go together.");
  const context = await makeContext(), scene = await lookAround(context), enabled = context.settings.tab_names;
  const rename = typed === undefined
    ? undefined
    : { session: seatOfSession(scene.seats, typed)?.session ?? typed, to: to! };
  const applied = syncAll ? args.has("apply") : Boolean(rename) || (args.has("refresh") && enabled);
  const sessions = (await noteRenames(context, scene, { apply: applied, syncAll, rename }))
    .map((row) => ({ ...row, name: row.name && mask(row.name) }));
  const warnings = [...scene.panes.problems, ...enabled ? [] : ["The setting tab_names is off, so no name applies."]];
  const rows = sessions.map((
    { session, tab, name, next },
  ) => [session.slice(0, 8), tab ?? "-", name ?? "-", next ?? ""]);
  return {
    data: { applied, enabled, sessions, blockers: [], warnings },
    text: (view) =>
      args.has("quiet") ? scene.panes.problems : view.paragraphs(
        rows.length > 0
          ? view.table([
            ["Session", "Tab", "Name", "At its next prompt"].map((text) => view.style("dim", text)),
            ...rows,
          ])
          : "No Claude Code session is open in tmux or iTerm2.",
        warnings,
        syncAll && !applied && "Nothing changed. Run again with --apply.",
      ),
  };
};
