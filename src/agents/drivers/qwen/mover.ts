import type { Mover } from "../../contract/agent.ts";
import type { QwenSession } from "./history.ts";
import type { ShelvedState } from "../../shared/shelves.ts";
import { unpack } from "./pack.ts";
import { relink, remove } from "./relink.ts";

export const mover: Mover<QwenSession, ShelvedState> = {
  relink,
  unpack: (store, _history, arrivals) => unpack(store, arrivals),
  remove,
  freshId: () => crypto.randomUUID(),
};
