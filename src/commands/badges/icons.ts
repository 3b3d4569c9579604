import { agentNamed } from "../../agents/mod.ts";
import { BadInput, Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { type Badges, clearBadges, listBadges, refreshBadges } from "../../features/badges/badges.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";

const WORDS: Record<string, string> = { git: "git", "agent:aht": "no history yet", "agent:away": "away" };
const NEXT: Record<Badges["state"], string | undefined> = {
  on: undefined,
  off: "Badges are turned off in the settings: see icons_enabled and linux_emblem_method.",
  cleared: "Badges stay off until you run aht icons --refresh.",
  "no-desktop": "No desktop was found that would show badges.",
};

const wordFor = (mark: string): string => WORDS[mark] ?? agentNamed(mark.split(":")[1])?.label ?? mark;

function lines(view: View, { state, badged, folders, changes }: Badges): string[] {
  const { cleared = [], left_alone = [], failed = [] } = changes ?? {};
  return view.paragraphs(
    view.table([
      ...folders.map(({ path, marks }) => [view.path(path), marks.map(wordFor).join(", ")]),
      ...left_alone.map((path) => [view.path(path), view.style("dim", "left alone: its icon file is yours")]),
      ...failed.map(({ path, error }) => [view.path(path), view.style("red", error)]),
    ]),
    [
      ...cleared.length > 0 ? [`Took the badge off ${count(cleared.length, "folder")}.`] : [],
      badged > 0 ? `${count(badged, "folder has", "folders have")} a badge.` : "No folder has a badge.",
      NEXT[state] ?? (changes ? [] : "aht icons --refresh draws them again, and --clear takes them off."),
    ].flat(),
  );
}

export const icons: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), automatic = args.has("auto");
  const refresh = automatic || args.has("refresh");
  if (refresh && args.has("clear")) throw new BadInput("Choose either --refresh or --clear.");
  const roots = args.has("roots") ? args.all("roots").map((typed) => typedFolder(typed, context)) : undefined;
  const data = refresh
    ? await refreshBadges(context, { roots, automatic })
    : args.has("clear")
    ? await clearBadges(context, { roots })
    : listBadges(context);
  const failed = !automatic && data.changes?.failed.length;
  return { data, exit: failed ? Exit.failed : Exit.done, text: (view) => lines(view, data) };
};
