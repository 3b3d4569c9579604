import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { stat } from "../../../base/files.ts";
import type { Agent } from "../../contract/agent.ts";

export const gemini: Agent = {
  name: "gemini",
  label: "Gemini CLI",
  provenOn: "0.72.0",
  keyedBy: "path",
  roots({ home, env, platform }) {
    const rootIn = (folder: string) => join(folder, ".gemini", "tmp"), own = env.GEMINI_CLI_HOME;
    // In the macOS sandbox Gemini keeps a second store. It comes last, since it is not the one in use otherwise.
    const sandboxed = join(own || home, ".cache");
    const hasSandboxed = platform.name === "macos" && attempt(() => stat(rootIn(sandboxed)));
    return [home, ...hasSandboxed ? [own || home, sandboxed] : own ? [own] : []].map(rootIn);
  },
  load: async () => (await import("./driver.ts")).driver,
};
