import { join, resolve } from "node:path";
import type { Machine } from "../../contract/agent.ts";

/** Releases use `opencode.db`, and other builds a database of their own beside it. */
export const DATABASE_NAME = /[\\/]opencode(-[\w.-]+)?\.db$/;

export function dataFolderOf({ home, env }: Pick<Machine, "home" | "env">): string {
  return join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode");
}

/** The database that the user has told OpenCode to use. */
export function chosenDatabase(machine: Machine): string | undefined {
  const name = machine.env.OPENCODE_DB;
  return name && name !== ":memory:" ? resolve(dataFolderOf(machine), name) : undefined;
}
