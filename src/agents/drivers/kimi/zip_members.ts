import type { Store } from "../../contract/agent.ts";
import { promptsOf } from "./prompts.ts";

/** Both Kimis keep a folder's prompt history beside their sessions. */
export function placeOfZipMember(store: Store, folder: string, name: string): string | undefined {
  return name === "__aht_companion__.jsonl" ? promptsOf(store, folder) : undefined;
}
