import type { Mover } from "../../contract/agent.ts";
import type { CodexSession } from "./history.ts";
import { freshId } from "./layout.ts";
import { relink } from "./relink.ts";
import { remove } from "./remove.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<CodexSession> = {
  relink,
  unpack,
  remove,
  freshId,
};
