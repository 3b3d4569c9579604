import { join, sep } from "node:path";
import { nodeFs } from "../../base/builtins.ts";
import { list } from "../../base/files.ts";
import { Spelling } from "../../base/spelling.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Platform } from "../platform.ts";
import { desktopAndDocuments } from "./known_folders.ts";
import { processes } from "./processes.ts";

function foldersInOneDrive(home: string): string[] {
  const drives = list(home).filter(({ name }) => name.startsWith("OneDrive")).map(({ name }) => join(home, name));
  if (drives.length === 0) return [];
  const moved = desktopAndDocuments().filter((folder) => drives.some((drive) => folder.startsWith(drive + sep)));
  return [...new Set([...drives.flatMap((drive) => [join(drive, "Desktop"), join(drive, "Documents")]), ...moved])];
}

export function windows(home: string, env: Environment): Platform {
  return {
    name: "windows",
    spelling: new Spelling({ drivesUnderMnt: true }),
    processes,
    temporaryFolders: [env.TEMP || join(home, "AppData", "Local", "Temp")],
    appDataFolder: env.APPDATA || join(home, "AppData", "Roaming"),
    guardedFolders: [],
    documentFolders: () => foldersInOneDrive(home),
    copyFolder: (from, to) =>
      nodeFs().promises.cp(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true }),
  };
}
