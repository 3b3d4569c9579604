import type { Mover } from "../../contract/agent.ts";
import type { KimiCodeFolder, KimiCodeSession } from "./history.ts";
import { placeOfZipMember } from "../kimi/zip_members.ts";
import { relink, remove } from "./relink.ts";
import { unpack } from "./unpack.ts";

export const mover: Mover<KimiCodeSession, KimiCodeFolder> = {
  relink,
  unpack,
  remove,
  freshId: () => `session_${crypto.randomUUID()}`,
  placeOfZipMember,
};
