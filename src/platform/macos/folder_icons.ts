import { join } from "node:path";
import { digest } from "../../base/builtins.ts";
import { attempt, Failure } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import type { Account } from "../contract/autostart.ts";
import type { Surface } from "../contract/folder_icons.ts";
import { readReceipt, removeIconFiles, writeReceipt } from "../icon_files.ts";
import { setFolderIcon, SYSTEM_LIBRARIES } from "./workspace_icons.ts";

const FILE = "Icon\r";

/** Tells one icon from another. It is in the file's resource fork, which some ways of copying drop. */
function fingerprint(folder: string): string | undefined {
  const path = join(folder, FILE), info = lstat(path);
  if (!info?.isFile) return info && "not a file";
  const icon = attempt(() => Deno.readFileSync(join(path, "..namedfork", "rsrc"))) ?? Deno.readFileSync(path);
  return icon.length > 0 ? digest("sha256", icon) : undefined;
}

function isTaken(folder: string): boolean {
  const icon = fingerprint(folder);
  return icon !== undefined && icon !== readReceipt(folder)?.icon;
}

export function surfaces({ env }: Pick<Account, "env">, libraries = SYSTEM_LIBRARIES): Surface[] {
  const set = (folder: string, overlay?: Uint8Array) => {
    if (!setFolderIcon(libraries, folder, overlay)) throw new Failure("macOS refused to change its icon.");
  };
  return [{
    name: "finder",
    inUse: !env.SSH_CONNECTION,
    file: FILE,
    isTaken,
    async show({ folder }, art) {
      // An icon without its receipt would pass for the user's, so first make sure that one can be written.
      writeReceipt(folder, { icon: fingerprint(folder) });
      set(folder, await art.overlay());
      writeReceipt(folder, { icon: fingerprint(folder) });
    },
    remove({ folder }) {
      if (readReceipt(folder) && !isTaken(folder)) set(folder);
      return Promise.resolve(removeIconFiles(folder));
    },
  }];
}
