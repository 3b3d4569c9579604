import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

const changeConfig = async () => (await import("./config.ts")).changeConfig;
const changeRoots = async () => (await import("./roots.ts")).changeRoots;
const changeStores = async () => (await import("./backends.ts")).changeStores;

export const settings = {
  title: "Settings",
  commands: [
    command(specs.config, async () => (await import("./config.ts")).showConfig, {
      set: changeConfig,
      unset: changeConfig,
      reset: changeConfig,
    }),
    command(specs.roots, async () => (await import("./roots.ts")).showRoots, { add: changeRoots, remove: changeRoots }),
    command(specs.backends, async () => (await import("./backends.ts")).showBackends, {
      setRoot: changeStores,
      clearRoot: changeStores,
    }),
  ],
} as const;
