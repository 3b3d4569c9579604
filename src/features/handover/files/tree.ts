import { join } from "node:path";
import { attempt, Failure, Refused, unlessAbsent } from "../../../base/errors.ts";
import { lstat } from "../../../base/files.ts";
import { sumOf } from "../../../base/source.ts";
import { shellWord } from "../../../base/text.ts";
import type { LeftOut } from "../../trees/left_out.ts";
import { isMisspelt, upFrom } from "../../trees/names.ts";
import type { Entry as ScannedEntry } from "../../trees/scan.ts";
import { ask, type Connection } from "../remote/connection.ts";

export interface Entry {
  kind: "file" | "link" | "folder";
  mode: number;
  size: number;
  /** A file's SHA-256, a link's target, and empty for a folder. */
  sum: string;
  /** For each side, the stamp at which its file was seen to have this content. It spares reading the file again. */
  here?: string;
  there?: string;
}

/** The content of a folder by relative names with `/`. */
export type Tree = Map<string, Entry>;

/** Something on the other machine is writing to the files that were being read. */
export class ChangedThere extends Refused {}

export function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.kind === b?.kind && a?.sum === b?.sum;
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return sameContent(a, b) && a?.mode === b?.mode;
}

/** `tree` with the stamps that another tree has for the same content. */
export function withStamps(tree: Tree, other: Tree): Tree {
  const stamped: Tree = new Map();
  for (const [name, entry] of tree) {
    const twin = other.get(name);
    const { here, there } = sameContent(twin, entry) ? twin! : entry;
    stamped.set(name, { ...entry, here: entry.here ?? here, there: there ?? entry.there });
  }
  return stamped;
}

export function bytesIn(tree: Tree, names: Iterable<string> = tree.keys()): number {
  return [...names].reduce((sum, name) => sum + (tree.get(name)?.size ?? 0), 0);
}

/** A file, link or folder as it is now. Anything else, such as a socket, has no entry. */
export function entryAt(path: string): Entry | undefined {
  const info = lstat(path);
  const mode = (info?.mode ?? 0) & 0o777;
  if (info?.isDirectory) return { kind: "folder", mode, size: 0, sum: "" };
  if (info?.isSymlink) return { kind: "link", mode: 0, size: 0, sum: Deno.readLinkSync(path) };
  if (!info?.isFile) return undefined;
  const sum = unlessAbsent(() => sumOf({ path }));
  return sum === undefined ? undefined : { kind: "file", mode, size: info.size, sum };
}

/** Scanned entries with their checksums. A file that cannot be read is added to `leftOut` instead. */
export function withSums(root: string, entries: readonly ScannedEntry[], known: Tree, leftOut: LeftOut[]): Tree {
  const tree: Tree = new Map();
  for (const { name, kind, mode = 0, size = 0, stamp, target = "" } of entries) {
    if (kind === "skipped") continue;
    const seen = known.get(name);
    const isKnown = stamp !== undefined && seen?.here === stamp;
    const fileSum = () => isKnown ? seen.sum : attempt(() => sumOf({ path: join(root, name) }));
    const sum = kind === "file" ? fileSum() : target;
    if (sum === undefined) leftOut.push({ name, reason: "unreadable" });
    else tree.set(name, { kind, mode, size, sum, here: stamp });
  }
  return tree;
}

export interface RemoteScan {
  /** A script that runs in the folder, and calls `take NAME...` for the files and folders to list. */
  pick: string;
  stays?(name: string): boolean;
  known?: Tree;
  /** False where names and sizes are enough. */
  sums?: boolean;
}

/** A script that takes these names, if they exist. */
export function taking(names: Iterable<string>): string {
  return `take ${[...names].map(shellWord).join(" ")}`;
}

const KINDS: Record<number, Entry["kind"]> = { 8: "file", 10: "link", 4: "folder" };

/** Reads a folder on the other machine, hashing only files whose stamp is not known. Empty if there is no folder. */
export async function scanThere(connection: Connection, root: string, scan: RemoteScan): Promise<Tree> {
  const { pick, stays = () => false, known, sums = true } = scan;
  const { tree } = await listThere(connection, root, pick);
  for (const name of tree.keys()) if (upFrom(name).some(stays)) tree.delete(name);
  if (sums) await addSums(connection, root, tree, known);
  return tree;
}

/** A folder on the other machine, without checksums. */
export interface Listing {
  tree: Tree;
  leftOut: LeftOut[];
}

/** Lists what `pick` takes. A folder with a name in `prune` is listed and not entered, except inside `.git`. */
export async function listThere(
  connection: Connection,
  root: string,
  pick: string,
  prune: readonly string[] = [],
): Promise<Listing> {
  const pruned = prune.map((name) => `-name ${shellWord(name)} ! -path '*/.git/*' -prune -o`).join(" ");
  // BSD's find has no -true.
  const always = "! -type d -o -type d";
  // No name holds two slashes in a row, so they end a record whatever else is in it.
  const find = (format: string) =>
    shellWord(`[ $# = 0 ] || find "$@" \\( ${pruned} ${always} \\) -exec stat ${format} {} +`);
  const listing = await ask(
    connection,
    `read ${root}`,
    `if [ -e ${shellWord(root)} ]; then
cd ${shellWord(root)} || exit
take() { for name do if [ -e "$name" ] || [ -L "$name" ]; then printf './%s\\0' "$name"; fi; done; }
if stat -c %f . >/dev/null 2>&1; then lister=${find("-c '%f %s %i %z|%n//'")}
else lister=${find("-f '%Xp %z %i %Fc|%N//'")}; fi
{ (${pick}
:) || printf './aht could not choose the files\\0'; } | TZ=UTC xargs -0 sh -c "$lister" sh || exit
fi`,
  );
  const tree: Tree = new Map();
  const leftOut: LeftOut[] = [];
  for (const record of listing.split("//\n").slice(0, -1)) {
    const [, bits, there, size, name] = /^([0-9a-f]+) ((\d+) [^|]*)\|(?:\.\/)*(.*)$/is.exec(record) ?? [];
    if (name === ".") continue;
    if (name === undefined || /(^|\/)\.{0,2}(\/|$)|\0/.test(name)) {
      throw new Failure(`${connection.remote.name} listed ${JSON.stringify(name ?? record)}, which is not in ${root}.`);
    }
    const mode = parseInt(bits, 16);
    const kind = KINDS[mode >> 12];
    if (isMisspelt(name)) leftOut.push({ name: upFrom(name).filter(isMisspelt).toArray().at(-1)!, reason: "misspelt" });
    else if (!kind) leftOut.push({ name, reason: "special" });
    else if (kind === "folder") tree.set(name, { kind, mode: mode & 0o777, size: 0, sum: "" });
    else if (kind === "link") tree.set(name, { kind, mode: 0, size: 0, sum: "", there });
    else tree.set(name, { kind, mode: mode & 0o777, size: Number(size), sum: "", there });
  }
  return { tree, leftOut };
}

/** Fills in a listing's checksums and link targets. Only what has a stamp that is not `known` is read there. */
export async function addSums(connection: Connection, root: string, tree: Tree, known?: Tree): Promise<void> {
  const names: string[] = [];
  for (const [name, entry] of tree) {
    const seen = known?.get(name);
    if (entry.kind === "folder") continue;
    if (seen && seen.there === entry.there) entry.sum = seen.sum;
    else names.push(name);
  }
  if (names.length === 0) return;
  const { file: files = [], link: links = [] } = Object.groupBy(names, (name) => tree.get(name)!.kind);
  const words = (names: string[]) => names.map((name) => shellWord(`./${name}`)).join(" ");
  const reply = await ask(
    connection,
    `read ${root}`,
    `cd ${shellWord(root)} || exit
for link in ${words(links)}; do readlink -n "$link" && printf '\\0' || exit; done
has sha256sum && sum=sha256sum || sum='shasum -a 256'
${files.length > 0 ? `printf '%s\\0' ${words(files)} | xargs -0 $sum || exit` : ""}`,
  );
  const targets = reply.split("\0");
  const sums = [...targets.pop()!.matchAll(/(?:^|\n)\\?([0-9a-f]{64}) /g)];
  if (targets.length !== links.length || sums.length !== files.length) {
    throw new ChangedThere(`${root} on ${connection.remote.name} changed while it was read. Try again.`);
  }
  links.forEach((name, i) => tree.get(name)!.sum = targets[i]);
  files.forEach((name, i) => tree.get(name)!.sum = sums[i][1]);
}
