import type { Agent, Store } from "../../../agents/contract/agent.ts";
import { inside } from "../../../agents/contract/bundle.ts";

/**
 * Where a member of the original aht's zip backup of a folder was in its store. `name` is the member's without the
 * agent's. Throws for one that would lead outside the store.
 */
export async function placeOfMember(agent: Agent, store: Store, folder: string, name: string): Promise<string> {
  const mover = await agent.mover?.();
  const particular = mover?.placeOfZipMember?.(store, folder, name);
  if (particular) return particular;
  const reader = await agent.reader();
  const keys = reader.keys?.(store, folder) ?? [];
  return inside(store.root, ...keys.slice(0, 1), name);
}
