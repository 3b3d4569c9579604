import { agentNamed } from "../../agents/mod.ts";
import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { type Badges, clearBadges, listBadges, refreshBadges } from "../../features/badges/badges.ts";
import { type BadgePlan, planClearing, planRefresh } from "../../features/badges/plan.ts";
import { type Drawing, lines, nextStep, pathText, t, table, type Text, toned } from "../contract/blocks.ts";
import { type Call, type EffectReport, query, rehearsedChange, task } from "../contract/work.ts";
import { icons } from "./specs.ts";

type IconsReport = EffectReport<Badges & { planned?: BadgePlan }>;

const MARK_LABELS: Record<string, string> = { git: "git", "agent:aht": "no history yet", "agent:away": "away" };
const WHY_NONE: Record<Badges["state"], string | undefined> = {
  on: undefined,
  off: "Badges are turned off in the settings: see icons_enabled and linux_emblem_method.",
  cleared: "Badges stay off until they are refreshed.",
  "no-desktop": "No desktop was found that would show badges.",
};

export const listIcons = query(icons, ({ context }) => {
  const data = listBadges(context);
  return {
    data,
    view: () => [
      badgesView(data),
      data.state === "on" && [
        nextStep("Draw them again", icons, { refresh: true }),
        nextStep("Take them off", icons, { clear: true }),
      ],
    ],
  };
});

export const refreshIcons = rehearsedChange(icons, {
  verb: "draw the badges",
  irreversible: "aht icons --clear takes the badges off.",
  locksItself: true,
  async run(call, apply): Promise<IconsReport> {
    const before = listBadges(call.context);
    if (!apply) return planReport(before, await planRefresh(call.context, scopeOf(call)));
    return { ...resultReport(await refreshBadges(call.context, scopeOf(call)), before), title: "Drew the badges" };
  },
});

export const clearIcons = rehearsedChange(icons, {
  verb: "take the badges off",
  irreversible: "aht icons --refresh draws the badges again.",
  locksItself: true,
  async run(call, apply): Promise<IconsReport> {
    const before = listBadges(call.context);
    if (!apply) return planReport(before, planClearing(call.context, scopeOf(call)));
    return { ...resultReport(await clearBadges(call.context, scopeOf(call)), before), title: "Took the badges off" };
  },
});

/** The watcher's upkeep. A folder that fails is logged and tried again, so it is no reason to pause the job. */
export const updateIcons = task(icons, async (call) => {
  const badges = await refreshBadges(call.context, { ...scopeOf(call), automatic: true });
  return { ...resultReport(badges), exit: Exit.done };
});

function scopeOf({ input: { roots } }: Call<typeof icons>): { roots?: string[] } {
  return { roots: roots.length > 0 ? roots : undefined };
}

function planReport(present: Badges, planned: BadgePlan): IconsReport {
  const { draw, clear, turns } = planned;
  return {
    data: { ...present, planned },
    effects: { changes: [...draw, ...clear, ...turns ? [turns] : []] },
    view: () => [
      table([...draw.map(folderRow), ...clear.map((path) => [pathText(path), toned("muted", "loses its badge")])]),
      draw.length + clear.length === 0 && "No folder would change.",
      turns === "off" && "No badge would come back until the next refresh.",
      turns === "on" && "The watcher would keep the badges up to date again.",
    ],
  };
}

function resultReport(data: Badges, before = data): EffectReport<Badges> {
  const { drawn = [], cleared = [], failed = [] } = data.changes ?? {};
  return {
    data,
    effects: {
      changes: [...drawn, ...cleared, ...data.state === before.state ? [] : [data.state]],
      failures: failed.map(({ path, error }) => t`${pathText(path)}: ${error}`),
    },
    view: () => badgesView(data),
  };
}

function badgesView({ state, badged, folders, changes }: Badges): Drawing {
  const { cleared = [], left_alone = [] } = changes ?? {};
  return [
    table([
      ...folders.map(folderRow),
      ...left_alone.map((path) => [pathText(path), toned("muted", "left alone: its icon file is yours")]),
    ]),
    lines([
      cleared.length > 0 && `Took the badge off ${count(cleared.length, "folder")}.`,
      badged > 0 ? `${count(badged, "folder has", "folders have")} a badge.` : "No folder has a badge.",
      WHY_NONE[state],
    ]),
    state === "cleared" && nextStep("Draw them again", icons, { refresh: true }),
  ];
}

function folderRow({ path, marks }: Badges["folders"][number]): Text[] {
  return [pathText(path), marks.map(labelOf).join(", ")];
}

function labelOf(mark: string): string {
  return MARK_LABELS[mark] ?? agentNamed(mark.split(":")[1])?.label ?? mark;
}
