import { readText } from "../../base/files.ts";
import type { Json } from "../../base/json.ts";
import { parseJsonc, valueAt } from "../../base/jsonc.ts";
import type { Unit } from "../../plan/steps.ts";

/** One value in an agent's JSON settings, and the way to change it. Throws BadInput if the file is broken. */
export function jsonSetting(path: string, ...at: string[]): { value?: Json; set(value: Json): Unit } {
  const was = valueAt(parseJsonc(readText(path) ?? "", path), at);
  return { value: was, set: (value) => ({ steps: [{ do: "edit", path, changes: [{ at, was, value }] }] }) };
}
