import { Failure } from "../../base/errors.ts";
import { failedWith } from "../../base/program_failures.ts";
import { run } from "../../base/programs.ts";
import type { TrashOwner } from "../contract/trash.ts";

// The file manager's own call picks the disk's Trash and a free name, and unlike Finder it needs no permission.
const SCRIPT = `function run([path]) {
  const url = $.NSURL.fileURLWithPath(path);
  if (!$.NSFileManager.defaultManager.trashItemAtURLResultingItemURLError(url, null, null)) {
    throw new Error("The Trash did not take it.");
  }
}`;

export async function trash({ env }: TrashOwner, path: string): Promise<void> {
  const command = ["/usr/bin/osascript", "-l", "JavaScript", "-e", SCRIPT, path];
  const { ok, stderr } = await run(command, { env, timeoutMs: 60_000 });
  if (!ok) throw new Failure(failedWith(`macOS ${stderr.trim() ? "gave an error" : "gave no answer"}`, stderr));
}
