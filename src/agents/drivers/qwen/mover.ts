import type { Mover } from "../../contract/agent.ts";
import type { QwenSession } from "./history.ts";
import type { FileState } from "../../shared/state_files.ts";
import { relink, remove } from "./relink.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<QwenSession, FileState> = {
  relink,
  unpack: (store, _history, arrivals) => unpack(store, arrivals),
  remove,
  freshId: () => crypto.randomUUID(),
};
