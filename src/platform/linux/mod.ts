import { join } from "node:path";
import { Spelling } from "../../base/spelling.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Platform } from "../platform.ts";
import { copyFolder } from "../posix.ts";
import { processes } from "./processes.ts";

export function linux(home: string, env: Environment): Platform {
  return {
    name: "linux",
    spelling: new Spelling({ drivesUnderMnt: Boolean(env.WSL_DISTRO_NAME) }),
    processes,
    temporaryFolders: ["/tmp", "/var/tmp", "/dev/shm", ...env.TMPDIR ? [env.TMPDIR] : []],
    appDataFolder: env.XDG_CONFIG_HOME || join(home, ".config"),
    guardedFolders: [],
    documentFolders: () => [],
    copyFolder: (from, to) => copyFolder(from, to, env),
  };
}
