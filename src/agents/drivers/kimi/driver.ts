import type { Driver, Intent } from "../../contract/agent.ts";
import { unidentified } from "../../shared/running.ts";
import { history, type KimiSession } from "./history.ts";
import { bucketName, running } from "./layout.ts";
import { read } from "./read.ts";

export const driver: Driver<KimiSession> = {
  history,
  read,
  command,
  live: (store) => unidentified(running(store)),
  keys: (_store, folder) => [bucketName(folder)],
  freshId: () => crypto.randomUUID(),
  relink: async (...args) => (await import("./changes.ts")).relink(...args),
  pack: async (...args) => (await import("./changes.ts")).pack(...args),
  unpack: async (...args) => (await import("./changes.ts")).unpack(...args),
  remove: async (...args) => (await import("./changes.ts")).remove(...args),
};

/** A prompt makes it answer and exit, so there is no interactive start with one. */
function command(intent: Intent): string[] | undefined {
  const session = intent.session ? ["--session", intent.session] : [];
  if (intent.do === "headless") return ["kimi", ...session, "--print", `--prompt=${intent.prompt}`];
  return intent.prompt ? undefined : ["kimi", ...session];
}
