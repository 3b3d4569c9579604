import { dirname } from "node:path";
import { attempt } from "../../base/errors.ts";
import { lstat, readText, stat } from "../../base/files.ts";
import { tilde } from "../../base/text.ts";
import { realPath } from "../../base/typed_path.ts";
import { endOfLine, savedText } from "./file_steps.ts";
import type { Installation } from "./installation.ts";

/** Why aht must not edit a start-up file, if it must not. */
export function obstacleIn(path: string): string | undefined {
  if (!attempt(() => lstat(path))) return undefined;
  const info = attempt(() => stat(path));
  if (!info?.isFile) return "is no file, or a link to none";
  const isReadOnly = ({ mode }: Deno.FileInfo) => mode !== null && (mode & 0o200) === 0;
  if (isReadOnly(info) || isReadOnly(stat(dirname(realPath(path)))!)) return "is read-only";
  const text = attempt(() => savedText(path));
  if (text === undefined) return "cannot be read as UTF-8 text";
  if (text.includes("# SIG # Begin signature block")) return "is signed";
  if (/(^|\n)[^#\n]*\\\n?$/.test(text)) return "ends in the middle of a command";
}

/** Whether a start-up file must not be edited. If it lacks the line, the user is told to add that. */
export function leavesAlone(installation: Installation, path: string, line: string): boolean {
  const obstacle = obstacleIn(path);
  if (obstacle && !attempt(() => readText(path))?.includes(line)) {
    const shown = tilde(path, installation.transaction.context.home);
    installation.notes.push(`${shown} ${obstacle}, so aht left it alone. Add this line to it: ${line}`);
  }
  return obstacle !== undefined;
}

/** A text with a line added at its end. One that lacked a final line end still does, so `withoutLines` gives it back. */
export function withLine(text: string, line: string): string {
  const eol = endOfLine(text);
  return text === "" || text.endsWith("\n") ? text + line + eol : text + eol + line;
}

/** A text without the lines that end in `ending`. */
export function withoutLines(text: string, ending: string): string {
  const line = `[^\\r\\n]*${RegExp.escape(ending)}`;
  return text.replace(new RegExp(`(?<=^|\\n)${line}\\r?\\n|(\\r?\\n|^)${line}$`, "g"), "");
}
