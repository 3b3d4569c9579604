import { mustRun } from "../../base/programs.ts";
import type { TrashOwner } from "../contract/trash.ts";

// The file manager's own call picks the disk's Trash and a free name, and unlike Finder it needs no permission.
const SCRIPT = `function run([path]) {
  const url = $.NSURL.fileURLWithPath(path);
  if (!$.NSFileManager.defaultManager.trashItemAtURLResultingItemURLError(url, null, null)) {
    throw new Error("The Trash did not take it.");
  }
}`;

export async function trash({ env }: TrashOwner, path: string): Promise<void> {
  await mustRun(["/usr/bin/osascript", "-l", "JavaScript", "-e", SCRIPT, path], { env, timeoutMs: 60_000 });
}
