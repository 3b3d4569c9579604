import type { Driver, Intent } from "../../contract/agent.ts";
import { type HermesSession, history } from "./history.ts";
import { freshId } from "./layout.ts";
import { live } from "./live.ts";
import { read } from "./read.ts";

export const driver: Driver<HermesSession> = {
  history,
  live,
  read,
  command,
  freshId,
  keys: () => [],
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  unpack: async (...args) => (await import("./unpack.ts")).unpack(...args),
  remove: async (...args) => (await import("./remove.ts")).remove(...args),
};

function command(intent: Intent): string[] {
  const session = intent.session ? ["--resume", intent.session] : [];
  return ["hermes", "chat", ...session, ...intent.prompt ? [`--query=${intent.prompt}`] : []];
}
