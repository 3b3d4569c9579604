import type { TrashOwner } from "./contract/trash.ts";
import { trash as linux } from "./linux/trash.ts";
import { trash as macos } from "./macos/trash.ts";
import type { Platform } from "./platform.ts";
import { trash as windows } from "./windows/trash.ts";

export type * from "./contract/trash.ts";

/** Puts a file or folder in the user's Trash. Throws if it cannot, and then leaves it where it is. */
export async function moveToTrash(owner: TrashOwner & { platform: Platform }, path: string): Promise<void> {
  await { linux, macos, windows }[owner.platform.name](owner, path);
}
