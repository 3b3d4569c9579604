import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const team = {
  title: "Share with a team",
  commands: [
    command(specs.team, async () => (await import("./team.ts")).showTeam, {
      login: async () => (await import("./login.ts")).login,
      logout: async () => (await import("./login.ts")).logout,
      route: async () => (await import("./routes.ts")).changeRoute,
      backfill: async () => (await import("./routes.ts")).backfillRoutes,
      sync: async () => (await import("./team.ts")).syncTeam,
    }),
  ],
} as const;
