import type { MemberPlace } from "../../zip_members.ts";
import { promptsOf } from "./prompts.ts";

/** Both Kimis keep a folder's prompt history beside their sessions. */
export const place: MemberPlace = (store, folder, name) =>
  name === "__aht_companion__.jsonl" ? promptsOf(store, folder) : undefined;
