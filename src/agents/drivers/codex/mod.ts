import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const codex: Agent = {
  name: "codex",
  label: "Codex",
  provenOn: "0.177.4",
  keyedBy: "cwd",
  roots: ({ home, env }) =>
    [join(home, ".codex"), env.CODEX_HOME].flatMap((folder) => folder ? [join(folder, "sessions")] : []),
  load: async () => (await import("./driver.ts")).driver,
};
