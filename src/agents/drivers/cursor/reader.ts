import type { Reader } from "../../contract/agent.ts";
import { type CursorSession, history } from "./history.ts";
import { bucketName, slugOf } from "./layout.ts";
import { read } from "./read.ts";

export const reader: Reader<CursorSession> = {
  history,
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  read,
  keys: (_store, folder) => [bucketName(folder), slugOf(folder)],
};
