import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";
import { hooks } from "./hooks.ts";

export const claude: Agent = {
  name: "claude",
  label: "Claude Code",
  look: { color: [217, 119, 87], sign: "asterisk" },
  programs: ["claude"],
  // A Claude Code that inherits these takes itself for a child session.
  sessionVariables: ["CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID"],
  provenOn: "2.1.358",
  keyedBy: "path",
  roots: ({ home, env }) =>
    [join(home, ".claude"), env.CLAUDE_CONFIG_DIR].flatMap((folder) => folder ? [join(folder, "projects")] : []),
  hooks,
  reader: async () => (await import("./reader.ts")).reader,
  lister: () => import("./history.ts"),
  mcp: async () => (await import("./mcp.ts")).mcp,
  mover: async () => (await import("./mover.ts")).mover,
  listedBy: async (store) => (await import("./desktop_app.ts")).runningApp(store),
  writer: async () => (await import("./writer.ts")).writer,
  activity: () => import("./live.ts"),
  launcher: async () => (await import("./launcher.ts")).launcher,
  remote: async () => (await import("./remote.ts")).remote,
  naming: async () => (await import("./naming.ts")).naming,
  preferences: async () => (await import("./preferences.ts")).preferences,
  rules: async (place) => (await import("./rules.ts")).rules(place),
  retention: async (store) => (await import("./retention.ts")).retention(store),
  records: async (store) => (await import("./records.ts")).records(store),
  mismatches: async (...args) => (await import("./mismatches.ts")).mismatches(...args),
  sample: async (...args) => (await import("./sample.ts")).writeSample(...args),
};
