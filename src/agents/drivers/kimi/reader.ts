import type { Reader } from "../../contract/agent.ts";
import { history, type KimiSession } from "./history.ts";
import { bucketName } from "./layout.ts";
import { read } from "./read.ts";

export const reader: Reader<KimiSession> = {
  history,
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  read,
  keys: (_store, folder) => [bucketName(folder)],
};
