import type { Driver, Intent } from "../../contract/agent.ts";
import { history, type KimiCodeFolder, type KimiCodeSession } from "./history.ts";
import { bucketName } from "./layout.ts";
import { live } from "./live.ts";
import { read } from "./read.ts";

export const driver: Driver<KimiCodeSession, KimiCodeFolder> = {
  history,
  live,
  read,
  command,
  keys: (_store, folder) => [bucketName(folder)],
  freshId: () => `session_${crypto.randomUUID()}`,
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  pack: async (...args) => (await import("./pack.ts")).pack(...args),
  unpack: async (...args) => (await import("./pack.ts")).unpack(...args),
  remove: async (...args) => (await import("./relink.ts")).remove(...args),
};

/** Kimi Code has no interactive start with a prompt. */
function command(intent: Intent): string[] | undefined {
  const line = ["kimi", ...intent.session ? ["-r", intent.session] : []];
  if (intent.do === "headless") return [...line, `--prompt=${intent.prompt}`];
  return intent.prompt ? undefined : line;
}
