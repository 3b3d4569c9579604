import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const cursor: Agent = {
  name: "cursor",
  label: "Cursor Agent",
  provenOn: null,
  keyedBy: "path",
  roots: ({ home, env }) =>
    [join(home, ".cursor"), env.CURSOR_CONFIG_DIR || (env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, "cursor"))]
      .flatMap((folder) => folder ? [join(folder, "chats")] : []),
  load: async () => (await import("./driver.ts")).driver,
};
