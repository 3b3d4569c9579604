import type { Spelling } from "../../base/spelling.ts";
import type { ChangeListener } from "../contract/changes.ts";
import { widePath } from "./wide_text.ts";

const FILE_NAME = 1, DIR_NAME = 2, LAST_WRITE = 0x10;
const SIGNALLED = 0, TIMED_OUT = 0x102, WAIT_MS = 2000;

const SYMBOLS = {
  FindFirstChangeNotificationW: { parameters: ["buffer", "i32", "u32"], result: "isize" },
  FindNextChangeNotification: { parameters: ["isize"], result: "i32" },
  FindCloseChangeNotification: { parameters: ["isize"], result: "i32" },
  WaitForSingleObject: { parameters: ["isize", "u32"], result: "u32", nonblocking: true },
} as const;
let kernel: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;

/**
 * A handle on a folder keeps those above it from being renamed, so only the outermost are opened, with their trees. Those
 * above the home are not, as all of the system's disk would then wake the watcher. It compares them twice a minute.
 */
export function watchByNotification(
  { spelling, home }: { spelling: Spelling; home: string },
  folders: readonly string[],
  deep: boolean,
  listener: ChangeListener,
): Disposable {
  const { symbols } = kernel ??= Deno.dlopen("kernel32.dll", SYMBOLS), outermost: string[] = [];
  for (const folder of folders.toSorted((a, b) => a.length - b.length)) {
    if (spelling.contains(folder, home) && !spelling.same(folder, home)) continue;
    if (!outermost.some((outer) => spelling.contains(outer, folder))) outermost.push(folder);
  }
  let closed = false;
  async function listen(folder: string, handle: bigint): Promise<void> {
    while (!closed) {
      const result = await symbols.WaitForSingleObject(handle, WAIT_MS);
      if (closed || result === TIMED_OUT) continue;
      if (result !== SIGNALLED || !symbols.FindNextChangeNotification(handle)) {
        listener.failed(`${folder} can no longer be watched`);
        break;
      }
      listener.unknown();
    }
    symbols.FindCloseChangeNotification(handle);
  }
  for (const folder of outermost) {
    const filter = deep ? FILE_NAME | DIR_NAME | LAST_WRITE : DIR_NAME;
    const handle = symbols.FindFirstChangeNotificationW(widePath(folder), 1, filter);
    if (handle === -1n) {
      closed = true;
      throw new Error(`${folder} cannot be watched`);
    }
    listen(folder, handle);
  }
  return { [Symbol.dispose]: () => void (closed = true) };
}
