import type { Mover } from "../../contract/agent.ts";
import { inside } from "../../contract/bundle.ts";
import type { GeminiSession, GeminiState } from "./history.ts";
import { hashName } from "./layout.ts";
import { relink, remove } from "./relink.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<GeminiSession, GeminiState> = {
  relink,
  unpack,
  remove: (_store, ...args) => remove(...args),
  freshId: () => crypto.randomUUID(),
  // The original aht knew only the folders that are named by a hash.
  placeOfZipMember: ({ root }, folder, name) => inside(root, hashName(folder), name),
};
