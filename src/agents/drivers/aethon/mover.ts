import type { Mover } from "../../contract/agent.ts";
import type { AethonSession, AethonState } from "./history.ts";
import { relink } from "./relink.ts";
import { remove } from "./remove.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<AethonSession, AethonState> = {
  relink,
  unpack,
  remove,
  freshId: () => crypto.randomUUID(),
};
