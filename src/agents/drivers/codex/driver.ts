import type { Driver, Intent } from "../../contract/agent.ts";
import { type CodexSession, history } from "./history.ts";
import { freshId } from "./layout.ts";
import { live } from "./live.ts";
import { read } from "./read.ts";

export const driver: Driver<CodexSession> = {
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
  const headless = intent.do === "headless" ? ["exec", "--skip-git-repo-check"] : [];
  const session = intent.session ? ["resume", intent.session] : [];
  return ["codex", ...headless, ...session, ...intent.prompt ? ["--", intent.prompt] : []];
}
