import { basename, dirname, join, resolve } from "node:path";
import type { Agent, Machine } from "../../contract/agent.ts";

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

export const opencode: Agent = {
  name: "opencode",
  label: "OpenCode",
  provenOn: "1.19.5",
  keyedBy: "cwd",
  roots(machine) {
    const data = dataFolderOf(machine), file = chosenDatabase(machine);
    const apart = file && !(dirname(file) === data && DATABASE_NAME.test(file));
    return [dataFolderOf({ ...machine, env: {} }), ...apart ? [file] : [], ...machine.env.XDG_DATA_HOME ? [data] : []];
  },
  // Where OpenCode once kept its sessions.
  storeAt: (root) => basename(root) === "project" ? dirname(root) : root,
  load: async () => (await import("./driver.ts")).driver,
};
