import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import type { Account } from "../contract/autostart.ts";
import type { Surface } from "../contract/folder_icons.ts";
import { iconName, keepOnlyIcon, removeIconFiles, writeIconFile } from "../icon_files.ts";
import { IconLine } from "../icon_line.ts";
import { emblems } from "./emblems.ts";

const LINE = new IconLine(".directory", "[Desktop Entry]", /^\s*Icon\s*(\[.*\])?\s*=/, "\n");

/** A service is not told which desktop it runs under, so Dolphin's settings count too. */
function usesDolphin({ platform, env }: Account): boolean {
  const settings = join(platform.appDataFolder, "dolphinrc");
  return /KDE/.test(env.XDG_CURRENT_DESKTOP ?? "") || attempt(() => stat(settings)) !== undefined;
}

export function surfaces(account: Account): Surface[] {
  return [...emblems(account), {
    name: "kde",
    inUse: usesDolphin(account),
    file: LINE.file,
    isTaken: (folder) => LINE.isTaken(folder),
    async show(target, art) {
      const name = iconName(art.key, "png");
      writeIconFile(target.folder, name, await art.folderPng());
      await LINE.set(target, `Icon=./.aht/${name}`);
      keepOnlyIcon(target.folder, name);
    },
    async remove(target) {
      const had = LINE.isIn(target.folder);
      await LINE.set(target);
      return removeIconFiles(target.folder) || had;
    },
  }];
}
