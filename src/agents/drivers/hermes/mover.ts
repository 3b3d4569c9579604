import type { Mover } from "../../contract/agent.ts";
import type { HermesSession } from "./history.ts";
import { freshId } from "./layout.ts";
import { relink } from "./relink.ts";
import { remove } from "./remove.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<HermesSession> = {
  relink,
  unpack,
  remove,
  freshId,
};
