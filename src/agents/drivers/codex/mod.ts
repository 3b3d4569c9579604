import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";
import { hooks } from "./hooks.ts";

export const codex: Agent = {
  name: "codex",
  label: "Codex",
  look: { color: [16, 163, 127], sign: "ring" },
  programs: ["codex"],
  provenOn: "0.177.4",
  keyedBy: "cwd",
  roots: ({ home, env }) =>
    [join(home, ".codex"), env.CODEX_HOME].flatMap((folder) => folder ? [join(folder, "sessions")] : []),
  hooks,
  reader: async () => (await import("./reader.ts")).reader,
  lister: () => import("./history.ts"),
  mcp: async () => (await import("./mcp.ts")).mcp,
  mover: async () => (await import("./mover.ts")).mover,
  movesOnRequest: "the desktop app's sidebar",
  listedBy: async (store) => (await import("./desktop_app.ts")).runningApp(store),
  writer: async () => (await import("./writer.ts")).writer,
  activity: () => import("./live.ts"),
  launcher: async () => (await import("./launcher.ts")).launcher,
  remote: async () => (await import("./remote.ts")).remote,
  rules: async (place) => (await import("./rules.ts")).rules(place),
  records: async (store) => (await import("./records.ts")).records(store),
};
