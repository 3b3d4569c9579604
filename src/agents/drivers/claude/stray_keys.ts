import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { list } from "../../../base/files.ts";
import type { Machine } from "../../contract/agent.ts";
import { bucketName } from "./layout.ts";

/** Claude Code also accepts longer names under hashes that aht cannot work out. */
const LONGEST_PLAIN_KEY = 142;

/** Whether a name was made from a path, by any formula. CLAUDE_CODE_PROJECT_DIR_NAME gives names that were not. */
export function isKey(name: string): boolean {
  return /^(-|[a-z][-:]-)/i.test(name);
}

/** Today's form of a key from an older version or another tool, which kept underscores, dots or spaces. */
export function currentKey(name: string): string {
  return name.replace(/[^A-Za-z0-9]/g, "-");
}

/** Whether Claude Code, started in a folder, passes over a bucket of this name. */
export function isOverlooked(machine: Machine, name: string, key: string): boolean {
  if (name === key || !isKey(name) || key.length > LONGEST_PLAIN_KEY) return false;
  return machine.platform.name === "linux" || name.toLowerCase() !== key.toLowerCase();
}

/**
 * A path that has this key: a folder on the disk if there is one. Otherwise it leads as far as existing folders do, and
 * ends in the rest of the key.
 */
export function decodeKey(machine: Machine, key: string): { path: string; exists: boolean } {
  const descend = (folder: string, rest: string): { path: string; exists: boolean } => {
    const deeper = (attempt(() => list(folder)) ?? []).filter(({ isDirectory }) => isDirectory).flatMap(({ name }) => {
      const part = bucketName(machine, name), path = join(folder, name);
      if (rest === part) return [{ path, exists: true }];
      return rest.startsWith(`${part}-`) ? [descend(path, rest.slice(part.length + 1))] : [];
    });
    return deeper.find(({ exists }) => exists) ?? deeper[0] ?? { path: join(folder, rest), exists: false };
  };
  const home = `${bucketName(machine, machine.home)}-`;
  if (key.startsWith(home)) return descend(machine.home, key.slice(home.length));
  if (key[0] === "-") return descend("/", key.slice(1));
  return machine.platform.name === "windows"
    ? descend(`${key[0]}:\\`, key.slice(3))
    : { path: `${key[0]}:\\${key.slice(3)}`, exists: false };
}
