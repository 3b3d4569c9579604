import { readText } from "../../base/files.ts";
import { parseJsonc, valueAt } from "../../base/jsonc.ts";
import type { AgentSetting } from "../contract/preferences.ts";

/** One value in an agent's JSON settings, and the way to change it. Throws BadInput if the file is broken. */
export function jsonSetting(path: string, ...at: string[]): AgentSetting {
  const was = valueAt(parseJsonc(readText(path) ?? "", path), at);
  return { value: was, set: (value) => ({ steps: [{ do: "edit", path, changes: [{ at, was, value }] }] }) };
}
