import { toNamespacedPath } from "node:path";

/** Text as Windows' own functions take it: UTF-16, ended by a zero. */
export function wideText(text: string): Uint16Array<ArrayBuffer> {
  return Uint16Array.from({ length: text.length + 1 }, (_, i) => text.charCodeAt(i) || 0);
}

/** Without the prefix `\\?\`, those functions refuse a folder's path from this length on. */
const LONG_PATH = 248;

/** An absolute path as Windows' own functions take it, however long. */
export function widePath(path: string): Uint16Array<ArrayBuffer> {
  return wideText(path.length < LONG_PATH ? path : toNamespacedPath(path));
}
