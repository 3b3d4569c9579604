import type { Mover } from "../../contract/agent.ts";
import type { KimiCodeFolder, KimiCodeSession } from "./history.ts";
import { placeOfZipMember } from "../kimi/zip_members.ts";
import { unpack } from "./pack.ts";
import { relink, remove } from "./relink.ts";

export const mover: Mover<KimiCodeSession, KimiCodeFolder> = {
  relink,
  unpack,
  remove,
  freshId: () => `session_${crypto.randomUUID()}`,
  placeOfZipMember,
};
