import type { Surface } from "../../platform/folder_icons.ts";
import type { Context } from "../../projects/context.ts";
import type { BadgeRecord } from "./record.ts";

/**
 * The surfaces that are to show badges. One that has been in use stays so: a run over ssh or from a timer sees
 * no desktop, and must not take its badges off.
 */
export function chosenOf({ settings, platform }: Context, surfaces: Surface[], record: BadgeRecord): Surface[] {
  const method = platform.name === "linux" ? settings.linux_emblem_method : "auto";
  if (!settings.icons_enabled) return [];
  return surfaces.filter(({ name, inUse }) =>
    method === "auto" ? inUse || record.uses(name) : method === "both" || method === name
  );
}

/** Whether the watcher has any badges to keep up to date. */
export function isAutomatic(context: Context, surfaces: Surface[], record: BadgeRecord): boolean {
  if (context.env.AHT_NO_ICONS || record.cleared) return false;
  const shows = record.folders.values().some(({ marks }) => marks.length > 0);
  return chosenOf(context, surfaces, record).length > 0 || (shows && surfaces.some(({ name }) => record.uses(name)));
}
