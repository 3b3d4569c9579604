import { join } from "node:path";
import { nodeFs } from "../../base/builtins.ts";
import { list } from "../../base/files.ts";
import { Spelling } from "../../base/spelling.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Platform } from "../platform.ts";
import { processes } from "./processes.ts";

export function windows(home: string, env: Environment): Platform {
  return {
    name: "windows",
    spelling: new Spelling({ drivesUnderMnt: true }),
    processes,
    temporaryFolders: [env.TEMP || join(home, "AppData", "Local", "Temp")],
    appDataFolder: env.APPDATA || join(home, "AppData", "Roaming"),
    guardedFolders: [],
    documentFolders: () =>
      list(home).filter(({ name }) => name.startsWith("OneDrive"))
        .flatMap(({ name }) => [join(home, name, "Desktop"), join(home, name, "Documents")]),
    copyFolder: (from, to) =>
      nodeFs().promises.cp(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true }),
  };
}
