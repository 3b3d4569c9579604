import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";
import { flatFolders } from "./places.ts";

export const pi: Agent = {
  name: "pi",
  label: "pi",
  provenOn: "1.11.0",
  keyedBy: "path",
  roots: (machine) => [
    join(machine.home, ".pi", "agent", "sessions"),
    ...flatFolders(machine),
    ...machine.env.PI_CODING_AGENT_DIR ? [join(machine.env.PI_CODING_AGENT_DIR, "sessions")] : [],
  ],
  load: async () => (await import("./driver.ts")).driver,
};
