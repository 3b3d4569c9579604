import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const claude: Agent = {
  name: "claude",
  label: "Claude Code",
  provenOn: "2.1.358",
  keyedBy: "path",
  roots: ({ home, env }) =>
    [join(home, ".claude"), env.CLAUDE_CONFIG_DIR].flatMap((folder) => folder ? [join(folder, "projects")] : []),
  load: async () => (await import("./driver.ts")).driver,
};
