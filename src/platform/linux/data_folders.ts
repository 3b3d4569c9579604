import { join } from "node:path";
import type { Account } from "../contract/autostart.ts";

/** The user's own folder for what desktop programs share. */
export function dataHome({ home, env }: Pick<Account, "home" | "env">): string {
  return env.XDG_DATA_HOME?.startsWith("/") ? env.XDG_DATA_HOME : join(home, ".local", "share");
}

/** That folder, then the system's. */
export function dataFolders(account: Pick<Account, "home" | "env">): string[] {
  return [dataHome(account), ...(account.env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":")];
}
