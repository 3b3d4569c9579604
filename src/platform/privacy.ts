import { Failure } from "../base/errors.ts";
import { run } from "../base/programs.ts";
import type { Account } from "./contract/autostart.ts";

/** A setting of the system that lets a program read some folders. */
export interface Permission {
  /** The way to it, in the system's words. */
  name: string;
  /** An address that opens it. */
  address: string;
}

const PANE = "x-apple.systempreferences:com.apple.preference.security";
const FILES_AND_FOLDERS: Permission = {
  name: "System Settings → Privacy & Security → Files & Folders",
  address: `${PANE}?Privacy_FilesAndFolders`,
};
const FULL_DISK_ACCESS: Permission = {
  name: "System Settings → Privacy & Security → Full Disk Access",
  address: `${PANE}?Privacy_AllFiles`,
};
/** The folders below the home that Files & Folders has a switch for. Other disks have one too. */
const WITH_SWITCH = ["Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage"];

/** The least permission that opens all of these folders. Undefined where only file modes can be in the way. */
export function permissionFor({ platform, home }: Account, folders: readonly string[]): Permission | undefined {
  if (platform.name !== "macos" || folders.length === 0) return undefined;
  const switched = ["/Volumes", ...WITH_SWITCH.map((name) => `${home}/${name}`)];
  const hasSwitch = (folder: string) => switched.some((outer) => platform.spelling.contains(outer, folder));
  return folders.every(hasSwitch) ? FILES_AND_FOLDERS : FULL_DISK_ACCESS;
}

/** Shows a permission's pane. Throws Failure if the system does not. */
export async function openPermission({ env }: Account, { name, address }: Permission): Promise<void> {
  const { ok } = await run(["open", address], { env });
  if (!ok) throw new Failure(`System Settings did not open. Go to ${name}.`);
}
