import { attempt } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { type Build, selfCommand } from "../../base/self.ts";
import { type MenuEntries, menuEntriesOf } from "../../platform/folder_menus.ts";
import { SIGNATURE } from "../../platform/launchers.ts";
import type { Context } from "../../projects/context.ts";
import { FOLDER_ACTIONS } from "../badges/folder_actions.ts";
import { changeText } from "./file_steps.ts";
import { type Installation, launcherOf, register } from "./installation.ts";

const pieceOf = ({ fileManager }: MenuEntries): string => `${fileManager} menu`;
const isOurs = (text: string | undefined): boolean => text?.includes(SIGNATURE) ?? false;

function entriesOf(context: Context, build?: Build): MenuEntries[] {
  const items = Object.entries(FOLDER_ACTIONS).map(([name, label]) => ({
    name,
    label,
    args: ["folder-action", name, "--"],
  }));
  return menuEntriesOf(context, items, { launcher: launcherOf(context), program: selfCommand([], build) });
}

/** Adds aht's items to the context menu of each file manager that is here. A file of the user's stays as it is. */
export async function installFolderMenus(installation: Installation, build: Build): Promise<void> {
  const { context } = installation.transaction;
  for (const entries of entriesOf(context, build).filter(({ isUsable }) => isUsable)) {
    const { place, files, registry } = entries;
    const had = registry?.isInstalled() ?? files.some(({ path }) => isOurs(attempt(() => readText(path))));
    const piece = await installation.put(
      pieceOf(entries),
      place,
      had,
      () =>
        files.flatMap(({ path, text, mode }) =>
          changeText(path, (before) => before === undefined || isOurs(before) ? text : before, mode)
        ),
    );
    if (!registry) continue;
    if (!had) piece.status = "added";
    await installation.announce(piece, registry.add);
  }
}

export async function uninstallFolderMenus(installation: Installation): Promise<void> {
  const { context, options: { apply } } = installation.transaction;
  for (const entries of entriesOf(context)) {
    const { place, files, registry } = entries;
    const piece = pieceOf(entries);
    const ours = files.filter(({ path }) => isOurs(attempt(() => readText(path))));
    await installation.remove(piece, place, () => ours.flatMap(({ path }) => changeText(path, () => undefined)));
    if (!registry?.isInstalled()) continue;
    if (apply) await register(context, registry.remove);
    installation.pieces.push({ piece, place, status: "removed" });
  }
}
