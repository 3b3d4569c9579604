import type { Driver } from "../../contract/agent.ts";
import { commandLine } from "../gemini/command.ts";
import type { ShelvedState } from "../../shared/shelves.ts";
import { history, type QwenSession } from "./history.ts";
import { keyOf } from "./layout.ts";
import { live } from "./live.ts";
import { read } from "./read.ts";

export const driver: Driver<QwenSession, ShelvedState> = {
  history,
  live,
  read,
  command: (intent) => commandLine("qwen", intent),
  keys: (store, folder) => [keyOf(store, folder)],
  freshId: () => crypto.randomUUID(),
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  remove: async (...args) => (await import("./relink.ts")).remove(...args),
  pack: async (store, _history, chosen) => (await import("./pack.ts")).pack(store, chosen),
  unpack: async (store, _history, arrivals) => (await import("./pack.ts")).unpack(store, arrivals),
};
