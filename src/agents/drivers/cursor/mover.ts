import type { Mover } from "../../contract/agent.ts";
import type { CursorSession } from "./history.ts";
import { relink, remove } from "./relink.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<CursorSession> = {
  relink,
  unpack,
  remove,
  freshId: () => crypto.randomUUID(),
};
