import { join } from "node:path";
import type { Agent } from "../../contract/agent.ts";

export const aethon: Agent = {
  name: "aethon",
  label: "Aethon",
  look: { color: [185, 28, 28], sign: "bolt" },
  programs: ["aethon", "Aethon"],
  provenOn: null,
  keyedBy: "cwd",
  roots: ({ home, env }) => [join(home, ".aethon"), ...env.AETHON_USER_DIR ? [env.AETHON_USER_DIR] : []],
  reader: async () => (await import("./reader.ts")).reader,
  mover: async () => (await import("./mover.ts")).mover,
  activity: () => import("./live.ts"),
  rules: async (place) => (await import("./rules.ts")).rules(place),
  records: async (store) => (await import("./records.ts")).records(store),
};
