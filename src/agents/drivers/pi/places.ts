import { join } from "node:path";
import type { Machine } from "../../contract/agent.ts";
import { chosenFolder, settingsIn } from "../../shared/user_settings.ts";

export function piHome(machine: Machine): string {
  return chosenFolder(machine, machine.env.PI_CODING_AGENT_DIR) ?? join(machine.home, ".pi", "agent");
}

/** The folders that the user has named to hold all projects' sessions side by side, the one in force first. */
export function flatFolders(machine: Machine): string[] {
  return [machine.env.PI_CODING_AGENT_SESSION_DIR, settingsIn(piHome(machine))?.sessionDir].flatMap((text) =>
    chosenFolder(machine, text) ?? []
  );
}

/** The name that pi files a folder under. Different folders can share one. */
export function dashedName(folder: string): string {
  return `--${folder.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`;
}
