import type { Account } from "./contract/autostart.ts";
import type { Entrances, MenuEntries, MenuItem } from "./contract/folder_menus.ts";
import { menuEntries as linux } from "./linux/folder_menus.ts";
import { menuEntries as macos } from "./macos/folder_menus.ts";
import { menuEntries as windows } from "./windows/folder_menus.ts";

export type * from "./contract/folder_menus.ts";

export function menuEntriesOf(account: Account, items: readonly MenuItem[], entrances: Entrances): MenuEntries[] {
  return { linux, macos, windows }[account.platform.name](account, items, entrances);
}
