import type { Driver, Intent } from "../../contract/agent.ts";
import { type ClaudeSession, history } from "./history.ts";
import { bucketName } from "./layout.ts";
import { live } from "./live.ts";
import { read } from "./read.ts";

export const driver: Driver<ClaudeSession> = {
  history,
  live,
  read,
  command,
  keys: (store, folder) => [bucketName(store, folder)],
  freshId: () => crypto.randomUUID(),
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  unpack: async (...args) => (await import("./unpack.ts")).unpack(...args),
  remove: async (...args) => (await import("./remove.ts")).remove(...args),
};

function command(intent: Intent): string[] {
  const session = intent.session ? ["--resume", intent.session] : [];
  return [
    "claude",
    ...session,
    ...intent.do === "headless" ? ["-p"] : [],
    ...intent.prompt ? ["--", intent.prompt] : [],
  ];
}
