import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const kimiCode: Agent = {
  name: "kimi-code",
  label: "Kimi Code",
  provenOn: "2.11.1",
  keyedBy: "path",
  roots: ({ home, env }) =>
    [join(home, ".kimi-code"), env.KIMI_CODE_HOME].flatMap((folder) => folder ? [join(folder, "sessions")] : []),
  load: async () => (await import("./driver.ts")).driver,
};
