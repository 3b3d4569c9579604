import type { Mover } from "../../contract/agent.ts";
import type { CopilotSession } from "./history.ts";
import { relink, remove } from "./relink.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<CopilotSession> = {
  relink,
  unpack,
  remove,
  freshId: () => crypto.randomUUID(),
};
