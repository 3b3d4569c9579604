import { join } from "node:path";
import type { Machine } from "../../contract/agent.ts";
import { chosenFolder, settingsIn } from "../../shared/user_settings.ts";

export function qwenHome(machine: Machine): string {
  return chosenFolder(machine, machine.env.QWEN_HOME) ?? join(machine.home, ".qwen");
}

/** The folders that the user has named to hold `projects`, `tmp` and `todos` instead of Qwen's home. */
export function runtimeFolders(machine: Machine): string[] {
  return [machine.env.QWEN_RUNTIME_DIR, settingsIn(qwenHome(machine))?.advanced?.runtimeOutputDir]
    .flatMap((text) => chosenFolder(machine, text) ?? []);
}
