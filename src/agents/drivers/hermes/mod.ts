import { basename, dirname, join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const hermes: Agent = {
  name: "hermes",
  label: "hermes",
  provenOn: null,
  keyedBy: "cwd",
  roots({ home, env: { HERMES_HOME: chosen, LOCALAPPDATA: local }, platform }) {
    const usual = platform.name === "windows" && local ? join(local, "hermes") : join(home, ".hermes");
    // A store takes in its profiles.
    return [usual, ...chosen ? [basename(dirname(chosen)) === "profiles" ? dirname(dirname(chosen)) : chosen] : []];
  },
  load: async () => (await import("./driver.ts")).driver,
};
