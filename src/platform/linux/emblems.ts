import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list, stat, writeAtomic } from "../../base/files.ts";
import { findProgram, mustRun } from "../../base/programs.ts";
import type { Account } from "../contract/autostart.ts";
import type { Art, Surface, Target } from "../contract/folder_icons.ts";
import { dataFolders, dataHome } from "./data_folders.ts";
import { sessionBusAddress } from "./session_bus.ts";

const KEY = "metadata::emblems", SIZES = [16, 24, 32, 48, 96];
const isOurs = (name: string): boolean => /^aht-(agents?-|git)/.test(name);

/** Emblems for Nautilus, Nemo, Caja and Thunar. gvfs keeps them by path, and is reached over the session bus. */
export function emblems(account: Account): Surface[] {
  const gio = findProgram("gio", account.env), bus = sessionBusAddress(account.env);
  if (!gio || !bus) return [];
  const options = { env: { ...account.env, DBUS_SESSION_BUS_ADDRESS: bus, LC_ALL: "C.UTF-8" }, timeoutMs: 10_000 };
  const theme = join(dataHome(account), "icons", "hicolor"), installed = new Set<string>();
  const folderFor = (size: number) => join(theme, `${size}x${size}`, "emblems");
  // A newer theme folder makes running programs look again, and makes them pass over its cache.
  const announce = () => attempt(() => Deno.utimeSync(theme, new Date(), new Date(Date.now() + 1000)));

  async function install({ name, png }: Art["emblems"][number]): Promise<void> {
    if (!png || installed.has(name)) return;
    for (const size of SIZES) {
      const path = join(folderFor(size), `${name}.png`), image = await png(size);
      if (attempt(() => Deno.readFileSync(path).toBase64()) === image.toBase64()) continue;
      writeAtomic(path, image, { durable: false });
      announce();
    }
    installed.add(name);
  }

  /** The user's own emblems stay, and come first. */
  async function set({ folder, added }: Target, names: string[]): Promise<{ changed: boolean; added: string[] }> {
    const info = await mustRun([gio!, "info", "-a", KEY, folder], options);
    const before = info.match(/\n {2}metadata::emblems: \[(.+)\]\n$/)?.[1].split(", ") ?? [];
    const own = before.filter((name) => !isOurs(name) && !added.includes(name));
    const after = [...new Set([...own, ...names])], changed = after.join() !== before.join();
    const type = after.length > 0 ? "stringv" : "unset";
    if (changed) await mustRun([gio!, "set", "-t", type, "--", folder, KEY, ...after], options);
    return { changed, added: names.filter((name) => !isOurs(name) && !own.includes(name)) };
  }

  return [{
    name: "gio",
    inUse: dataFolders(account)
      .some((folder) => attempt(() => stat(join(folder, "dbus-1", "services", "org.gtk.vfs.Metadata.service")))),
    async show(target, art) {
      for (const emblem of art.emblems) await install(emblem);
      return (await set(target, art.emblems.map(({ name }) => name))).added;
    },
    remove: async (target) => (await set(target, [])).changed,
    tidy() {
      for (const folder of SIZES.map(folderFor)) {
        const ours = list(folder).filter(({ name }) => isOurs(name));
        for (const { name } of ours) Deno.removeSync(join(folder, name));
        // Only an empty folder can be removed.
        if (ours.length > 0) {
          attempt(() => [folder, join(folder, ".."), theme].forEach((path) => Deno.removeSync(path)));
        }
      }
    },
  }];
}
