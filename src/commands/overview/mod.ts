import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const overview = {
  title: "See how things stand",
  commands: [
    command(specs.status, async () => (await import("./status.ts")).showStatus),
    command(specs.doctor, async () => (await import("./doctor.ts")).runChecks, {
      selfTest: async () => (await import("./self_test.ts")).runSelfTest,
      openPrivacy: async () => (await import("./doctor.ts")).openPrivacy,
    }),
    command(specs.projects, async () => (await import("./projects.ts")).showProjects),
    command(specs.keys, async () => (await import("./keys.ts")).showKeys),
    command(specs.encode, async () => (await import("./keys.ts")).encodePath),
    command(specs.logs, async () => (await import("./logs.ts")).showLog),
    command(specs.version, async () => (await import("./version.ts")).showVersion),
  ],
} as const;
