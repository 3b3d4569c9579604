import { join } from "node:path";
import { lstat } from "../../base/files.ts";
import type { Surface, Target } from "../contract/folder_icons.ts";
import { iconName, keepOnlyIcon, readReceipt, removeIconFiles, writeIconFile, writeReceipt } from "../icon_files.ts";
import { IconLine } from "../icon_line.ts";
import { widePath, wideText } from "./wide_text.ts";

const LINE = new IconLine("desktop.ini", "[.ShellClassInfo]", /^\s*(IconResource|IconFile|CLSID2?)\s*=/i, "\r\n");
const READ_ONLY = 1, HIDDEN = 2, SYSTEM = 4, NORMAL = 0x80, INVALID = 0xffffffff;
const UPDATE_ITEM = 0x2000, PATH_AS_WIDE_TEXT = 5, FLUSH_WITHOUT_WAITING = 0x3000;

/** Changes a file's attributes, and gives what they were; undefined if there is no such file. */
export function attributes(path: string, change?: (bits: number) => number): number | undefined {
  const kernel = Deno.dlopen("kernel32.dll", {
    GetFileAttributesW: { parameters: ["buffer"], result: "u32" },
    SetFileAttributesW: { parameters: ["buffer", "u32"], result: "i32" },
  });
  try {
    const bits = kernel.symbols.GetFileAttributesW(widePath(path));
    if (bits === INVALID) return undefined;
    if (change) kernel.symbols.SetFileAttributesW(widePath(path), change(bits & ~NORMAL) || NORMAL);
    return bits;
  } finally {
    kernel.close();
  }
}

function tellExplorer(folder: string): void {
  const shell = Deno.dlopen("shell32.dll", {
    SHChangeNotify: { parameters: ["i32", "u32", "buffer", "pointer"], result: "void" },
  });
  shell.symbols.SHChangeNotify(UPDATE_ITEM, PATH_AS_WIDE_TEXT | FLUSH_WITHOUT_WAITING, wideText(folder), null);
  shell.close();
}

/** A read-only file cannot be replaced, and a replaced one has lost its attributes. */
async function setLine(target: Target, line: string | undefined, after: (bits: number) => number): Promise<void> {
  const file = join(target.folder, LINE.file), before = attributes(file, (bits) => bits & ~READ_ONLY) ?? 0;
  try {
    await LINE.set(target, line);
  } finally {
    attributes(file, () => after(before & ~NORMAL));
  }
}

/** Explorer reads `desktop.ini` only in a folder with the read-only bit, which protects nothing on a folder. */
export function surfaces(): Surface[] {
  return [{
    name: "explorer",
    inUse: true,
    file: LINE.file,
    isTaken: (folder) => LINE.isTaken(folder),
    async show(target, art) {
      const { folder } = target, name = iconName(art.key, "ico");
      if (!readReceipt(folder) && !LINE.isIn(folder)) {
        writeReceipt(folder, { folder: attributes(folder), file: attributes(join(folder, LINE.file)) });
      }
      writeIconFile(folder, name, await art.folderIco());
      await setLine(target, `IconResource=.aht\\${name},0`, (bits) => bits | HIDDEN | SYSTEM);
      keepOnlyIcon(folder, name);
      attributes(folder, (bits) => bits | READ_ONLY);
      tellExplorer(folder);
    },
    async remove(target) {
      const { folder } = target, before = readReceipt(folder);
      if (!LINE.isIn(folder)) return removeIconFiles(folder);
      await setLine(target, undefined, (bits) => typeof before?.file === "number" ? before.file : bits);
      // A desktop.ini that Explorer has added to since needs the bit.
      const isOthers = before?.file === undefined && lstat(join(folder, LINE.file));
      if (!isOthers && !(before?.folder & READ_ONLY)) attributes(folder, (bits) => bits & ~READ_ONLY);
      removeIconFiles(folder);
      tellExplorer(folder);
      return true;
    },
  }];
}
