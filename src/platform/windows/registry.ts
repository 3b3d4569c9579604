import { findProgram } from "../../base/programs.ts";
import type { Account, Registration } from "../contract/autostart.ts";
import { systemOutput } from "./system_output.ts";

// `name` is `["/v", NAME]`, or `["/ve"]` for the key's own value.

export const RUN_KEY = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";

export const hasRegistry = ({ env }: Account): boolean => findProgram("reg", env) !== undefined;

/** What `reg` prints of a value, which is nothing if there is none. */
export function showValue({ env }: Account, key: string, name: string[]): string {
  const reg = findProgram("reg", env);
  return reg ? systemOutput(reg, "query", key, ...name) : "";
}

export function addValue(key: string, name: string[], data: string): Registration {
  return { command: ["reg.exe", "add", key, ...name, "/t", "REG_SZ", "/d", data, "/f"] };
}

/** Deletes a value, or without a name the whole key. */
export function deletion(key: string, name: string[] = []): Registration {
  return { command: ["reg.exe", "delete", key, ...name, "/f"] };
}
