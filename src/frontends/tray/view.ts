import { tilde } from "../../base/text.ts";
import { drawInfinity } from "../../features/badges/drawing.ts";
import { type Menu, type MenuAction, type MenuItem, menuOf } from "../../features/desktop/menu.ts";
import { readBoard } from "../../features/live/board.ts";
import { listBackends } from "../../features/overview/backends.ts";
import { listProjects } from "../../features/overview/projects.ts";
import { trayLoginOf } from "../../features/setup/desktop.ts";
import { isPaused, isWatching } from "../../features/setup/watcher_control.ts";
import type { Hotkey } from "../../platform/hotkey.ts";
import type { TrayItem, TrayView } from "../../platform/tray.ts";
import type { Context } from "../../projects/context.ts";

/** Both can be seen on a light panel and on a dark one. */
const BLUE = [59, 130, 246] as const, GREY = [134, 142, 152] as const, ICON_SIZE = 64;

export async function currentMenu(context: Context): Promise<Menu> {
  return menuOf({
    settings: context.settings,
    watcher: { running: isWatching(context), paused: isPaused(context) },
    projects: (await listProjects(context)).projects,
    waiting: (await readBoard(context, { local: true })).sessions.filter(({ state }) => state === "waiting"),
    stores: (await listBackends(context))
      .flatMap(({ label, roots }) => roots.map((root) => ({ label, root, shown: tilde(root, context.home) }))),
    atLogin: trayLoginOf(context).isInstalled(),
  });
}

/** Makes views of menus. An id is never given to another action, so a late click does what its label said. */
export class Views {
  private readonly ids = new Map<string, number>();
  private readonly actions = new Map<number, MenuAction | undefined>();

  of({ status, waiting, watching, items }: Menu, hotkey?: Hotkey): TrayView {
    return {
      icon: drawInfinity(ICON_SIZE, watching ? BLUE : GREY, waiting),
      title: waiting > 0 ? `∞ ${waiting}` : "∞",
      tooltip: `aht: ${status}`,
      items: this.numbered(items, 0),
      hotkey,
    };
  }

  actionOf(id: number): MenuAction | undefined {
    return this.actions.get(id);
  }

  private numbered(items: MenuItem[], parent: number): TrayItem[] {
    return items.map(({ label, action, checked, items }, position) => {
      const key = JSON.stringify([parent, position, action ?? (items ? label : label === undefined)]);
      const id = this.ids.get(key) ?? this.ids.size + 1;
      this.ids.set(key, id);
      this.actions.set(id, action);
      return { id, label, checked, enabled: Boolean(action ?? items), items: items && this.numbered(items, id) };
    });
  }
}
