import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const aethon: Agent = {
  name: "aethon",
  label: "Aethon",
  provenOn: null,
  keyedBy: "cwd",
  roots: ({ home, env }) => [join(home, ".aethon"), ...env.AETHON_USER_DIR ? [env.AETHON_USER_DIR] : []],
  load: async () => (await import("./driver.ts")).driver,
};
