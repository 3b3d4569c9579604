import { join } from "node:path";
import { filesBelow, list } from "../../src/base/files.ts";
import { ContentStore } from "../../src/features/archive/content/store.ts";
import { fromFrame } from "../../src/features/archive/content/frames.ts";
import { transcript } from "../agents/claude/fake.ts";

export const ARCHIVE = ".aht/backups/archive";

export const claudeFile = (home, folder, id) => transcript(home, home.path(folder), id);

/** The files in one of the archive's folders, oldest name first. */
export const stored = (home, folder) =>
  filesBelow(home.path(ARCHIVE, folder)).map((name) => join(ARCHIVE, folder, name));

/** Leaves what a new computer has: the backups and the projects. */
export function wipe(home) {
  for (const { name } of list(home.dir)) if (name !== "code" && name !== ".aht") home.remove(name);
  for (const { name } of list(home.path(".aht"))) if (name !== "backups") home.remove(join(".aht", name));
}

/** Flips a bit of a file; a negative position counts from its end. */
export function flip(home, name, at) {
  const bytes = Deno.readFileSync(home.path(name));
  bytes[at < 0 ? bytes.length + at : at] ^= 4;
  home.write(name, bytes);
}

/** Text that does not compress. */
export const noise = (bytes) => crypto.getRandomValues(new Uint8Array(bytes / 2)).toHex();

export async function stamps(home, folder) {
  const { projects } = await home.aht("backup", "--list", "--project", folder);
  return projects.flatMap(({ snapshots }) => snapshots.map(({ stamp }) => stamp));
}

/** Flips a bit in the first stored chunk that holds a text. */
export function flipChunk(home, text) {
  const store = new ContentStore(home.path(ARCHIVE));
  const { pack, row: [, offset, length] } = store.packs.flatMap((pack) => pack.rows.map((row) => ({ pack, row })))
    .find((place) => fromFrame(store.frame(place))?.includes(text));
  flip(home, pack.path, offset + (length >> 1));
}

/** History that makes the archive too large to be read whole by every backup. */
export function ballast(home) {
  const id = home.session("claude", "code/ballast", "ballast");
  for (let i = 0; i < 40; i++) home.write(`.claude/file-history/${id}/${i}`, noise(60_000));
}

export const later = (home, ms) => ({ ...home.context(), now: () => Date.now() + ms });

const cut = (home, name, length) => home.write(name, Deno.readFileSync(home.path(name)).subarray(0, length));

export const DAMAGE = {
  "a flipped bit in a pack": (home) => flip(home, stored(home, "packs")[0], 40),
  "a flipped bit in a pack's table": (home) => flip(home, stored(home, "packs")[0], -20),
  "a flipped bit in the length of a pack's table": (home) => flip(home, stored(home, "packs")[0], -1),
  "a pack that is cut": (home) => cut(home, stored(home, "packs")[0], 100),
  "a pack that is empty": (home) => cut(home, stored(home, "packs")[0], 0),
  "a pack that is gone": (home) => home.remove(stored(home, "packs")[0]),
  "a flipped bit in a snapshot": (home) => flip(home, stored(home, "snapshots")[0], 60),
  "an empty snapshot": (home) => cut(home, stored(home, "snapshots")[0], 0),
  "a snapshot that is gone": (home) => home.remove(stored(home, "snapshots")[0]),
};

/** The content of the files that were set aside, sorted. */
export const keptTexts = (home) =>
  filesBelow(home.path(".aht/kept")).map((name) => home.read(join(".aht/kept", name))).sort();
