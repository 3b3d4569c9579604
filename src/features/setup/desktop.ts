import { Failure } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { type Build, selfCommand } from "../../base/self.ts";
import { desktopEntries, type DesktopEntry } from "../../platform/desktop_entries.ts";
import type { Context } from "../../projects/context.ts";
import { transact } from "../../projects/transaction.ts";
import { writeSpotlight } from "../desktop/spotlight.ts";
import { changeText } from "./file_steps.ts";
import { Installation, launcherOf } from "./installation.ts";

const LINKS = "aht:// links";
const TRAY = "Tray at login";

function linksOf(context: Context, build?: Build): DesktopEntry {
  return desktopEntries(context).links(context, { launcher: [launcherOf(context)], direct: selfCommand([], build) });
}

export function trayLoginOf(context: Context): DesktopEntry {
  const direct = selfCommand([]);
  const launcher = lstat(launcherOf(context)) ? [launcherOf(context)] : direct;
  return desktopEntries(context).trayLogin(context, { launcher, direct });
}

async function turn(installation: Installation, name: string, entry: DesktopEntry, on: boolean): Promise<void> {
  const had = entry.isInstalled();
  if (!on && !had) return;
  const plan = () => entry.files.flatMap(({ path, text }) => changeText(path, (present) => text(on, present), 0o644));
  const piece = await installation.put(name, entry.place, had, plan);
  if (piece.status === "failed") return;
  if (!on) piece.status = "removed";
  else if (!had) piece.status = "added";
  else if (entry.isCurrent?.() === false) piece.status = "updated";
  if (piece.status !== "unchanged") await installation.announce(piece, on ? entry.enable : entry.disable);
}

/** Registers `aht://`, where there is a desktop. A tray that starts at login is pointed at the launcher. */
export async function installDesktop(installation: Installation, build: Build): Promise<void> {
  const { context } = installation.transaction;
  const login = trayLoginOf(context);
  if (desktopEntries(context).hasDesktop(context)) await turn(installation, LINKS, linksOf(context, build), true);
  if (login.isInstalled()) await turn(installation, TRAY, login, true);
}

export async function uninstallDesktop(installation: Installation): Promise<void> {
  const { context, options: { apply } } = installation.transaction;
  await turn(installation, LINKS, linksOf(context), false);
  await turn(installation, TRAY, trayLoginOf(context), false);
  if (apply) writeSpotlight(context, []);
}

/** Has the tray started at login, or no longer. Throws Failure. */
export async function setTrayLogin(context: Context, on: boolean): Promise<void> {
  const [piece] = await transact(context, { apply: true }, async (transaction) => {
    const installation = new Installation(transaction);
    await turn(installation, TRAY, trayLoginOf(context), on);
    installation.save();
    return installation.pieces;
  });
  if (piece?.error) throw new Failure(`${piece.place} could not be changed: ${piece.error}`);
}
