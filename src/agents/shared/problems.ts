import { isAbsent, messageOf } from "../../base/errors.ts";

/** Reads one part of a store. If that fails the rest still counts, and `problems` says what was passed over. */
export function readOrReport<T>(problems: string[], path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!isAbsent(error)) problems.push(`${path} could not be read: ${messageOf(error)}`);
  }
}
