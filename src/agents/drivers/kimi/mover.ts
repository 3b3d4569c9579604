import type { Mover } from "../../contract/agent.ts";
import type { KimiSession } from "./history.ts";
import { relink, remove, unpack } from "./changes.ts";
import { placeOfZipMember } from "./zip_members.ts";

export const mover: Mover<KimiSession> = {
  relink,
  unpack,
  remove,
  freshId: () => crypto.randomUUID(),
  placeOfZipMember,
};
