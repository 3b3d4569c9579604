import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";
import { runtimeFolders } from "./places.ts";

export const qwen: Agent = {
  name: "qwen",
  label: "Qwen Code",
  provenOn: "0.24.4",
  keyedBy: "path",
  roots: (machine) =>
    [join(machine.home, ".qwen"), ...runtimeFolders(machine), machine.env.QWEN_HOME]
      .flatMap((folder) => folder ? [join(folder, "projects")] : []),
  load: async () => (await import("./driver.ts")).driver,
};
