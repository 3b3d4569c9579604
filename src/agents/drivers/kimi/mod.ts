import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const kimi: Agent = {
  name: "kimi",
  label: "Kimi CLI 1.x",
  provenOn: null,
  keyedBy: "path",
  roots: ({ home, env }) =>
    [join(home, ".kimi"), env.KIMI_SHARE_DIR].flatMap((folder) => folder ? [join(folder, "sessions")] : []),
  load: async () => (await import("./driver.ts")).driver,
};
