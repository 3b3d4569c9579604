import type { Mover } from "../../contract/agent.ts";
import type { ClaudeSession } from "./history.ts";
import { SUBAGENT } from "./layout.ts";
import { relink } from "./relink.ts";
import { remove } from "./remove.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<ClaudeSession> = {
  relink,
  unpack,
  remove,
  freshId: (id) => (id.startsWith(SUBAGENT) ? SUBAGENT : "") + crypto.randomUUID(),
};
