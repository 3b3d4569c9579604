import type { FolderState, Session } from "../contract/agent.ts";

/** What a driver adds to an item that lies where its agent does not look. Relinking it to its own folder mends that. */
export interface WrongKey {
  /** The name that it is filed under, by an older key formula, by another tool, or as an earlier project. */
  wrongKey?: string;
}

export function wrongKeyOf(item: Session | FolderState): string | undefined {
  return (item as WrongKey).wrongKey;
}
