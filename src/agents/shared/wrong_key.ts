import type { FolderState, Session } from "../contract/agent.ts";

/** Marks an item that is filed where its agent does not look for it. Relinking it to its own folder fixes that. */
export interface WrongKey {
  /** The name that it is filed under, by an older key formula, by another tool, or as an earlier project. */
  wrongKey?: string;
}

export function wrongKeyOf(item: Session | FolderState): string | undefined {
  return (item as WrongKey).wrongKey;
}
