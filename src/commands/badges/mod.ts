import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const badges = {
  title: "Folder badges",
  commands: [
    command(specs.icons, async () => (await import("./icons.ts")).listIcons, {
      refresh: async () => (await import("./icons.ts")).refreshIcons,
      clear: async () => (await import("./icons.ts")).clearIcons,
      auto: async () => (await import("./icons.ts")).updateIcons,
    }),
  ],
} as const;
