import { basename, dirname, join, posix, relative } from "node:path";
import { Failure, Refused } from "../../../base/errors.ts";
import { stat } from "../../../base/files.ts";
import { sleep } from "../../../base/locks.ts";
import { shellWord } from "../../../base/text.ts";
import { REBUILDABLE } from "../../../projects/excludes.ts";
import { type Exclusions, hasBuiltInName } from "../../trees/exclusions.ts";
import { type LeftOut, leftOutNotes } from "../../trees/left_out.ts";
import { isInGit, isMisspelt, leafOf, parentsOf, upFrom } from "../../trees/names.ts";
import { Present } from "../../trees/present.ts";
import { type Scan, scan } from "../../trees/scan.ts";
import { LIST_TRACKED } from "../../trees/tracked.ts";
import { some } from "../../trees/warnings.ts";
import type { Agreement } from "../record.ts";
import { ask } from "../remote/connection.ts";
import { type RemoteCopy, together } from "../remote_copy.ts";
import { loginsOf } from "./extras.ts";
import { addSums, type Listing, listThere, taking, type Tree, withSums } from "./tree.ts";

/** The project's folder or one of its extras, as it is on both machines. */
export interface Part {
  /** For an extra that is a single file, these are the folders that hold it. */
  hereRoot: string;
  thereRoot: string;
  /** Neither has a name that either machine left out, since that would pass for deleted. */
  here: Tree;
  there: Tree;
  present: Present;
  agreement: Agreement;
  leftOut: { here: LeftOut[]; there: LeftOut[] };
}

/** Reads the project and its extras on both machines. With `returning`, what git tracks there counts too. */
export async function readParts(copy: RemoteCopy, returning = false): Promise<Part[]> {
  const parts = [];
  copy.progress("Comparing files");
  for (const { from, to } of [{ from: copy.folder, to: copy.there }, ...copy.extras]) {
    if (stat(from)) parts.push(await readPart(copy, from, to, returning));
  }
  return parts;
}

async function readPart(copy: RemoteCopy, from: string, to: string, returning: boolean): Promise<Part> {
  const { context, connection, entry } = copy;
  const agreement = copy.record.about(to);
  const file = stat(from)!.isDirectory ? undefined : basename(from);
  const [hereRoot, thereRoot] = file ? [dirname(from), posix.dirname(to)] : [from, to];
  const isLogin = loginsOf(context, copy).below(hereRoot);
  const excludes = context.settings.handover_excludes;
  const included = (entry.extras ?? []).filter((path) => context.platform.spelling.contains(from, path));
  // What has travelled before goes on doing so, or its deletion would never arrive.
  const keep = new Set([
    ...included.map((path) => relative(hereRoot, path)),
    ...agreement.names.filter(hasBuiltInName),
  ]);
  const only = file ? new Set([file]) : undefined;
  const scanHere = () =>
    scan(context, hereRoot, { excludes, keep, only, isLogin, withGit: true, enterOtherDisks: true });
  let prune = prunable(excludes, keep);
  const list = () => listThere(connection, thereRoot, taking([file ?? "."]), prune);

  // The other machine reads its copy while this one is read.
  let [listing, found] = await together(list(), sleep(0).then(scanHere));
  for (;;) {
    const tracked = returning ? await trackedThere(copy, thereRoot, listing.tree, found.exclusions) : [];
    for (const name of tracked) keep.add(name);
    if (tracked.length > 0) found = await scanHere();
    const unread = prunedInError(listing.tree, prune, found.exclusions);
    if (unread.size === 0) break;
    prune = prune.filter((leaf) => !unread.has(leaf));
    listing = await list();
  }
  requireWhole(copy, to, listing.tree);

  const leftOut = { here: found.leftOut, there: leftOutThere(listing, found, isLogin) };
  const trees = [withSums(hereRoot, found.entries, agreement.base, leftOut.here), listing.tree];
  const [here, there] = trees;
  requireFoldersAroundLogins(hereRoot, [...leftOut.here, ...leftOut.there], trees);
  dropAll(trees, [...leftOut.here, ...leftOut.there]);
  await addSums(connection, thereRoot, there, agreement.base);
  const badLinks = [...there].filter(([, { kind, sum }]) => kind === "link" && isMisspelt(sum))
    .map(([name]): LeftOut => ({ name, reason: "unreadable" }));
  leftOut.there.push(...badLinks);
  dropAll(trees, badLinks);
  agreement.catchUp(there);
  return { hereRoot, thereRoot, here, there, present: Present.from(hereRoot, found), agreement, leftOut };
}

/** The names that the other machine is unlikely to have to look into. This only saves time. */
function prunable(excludes: readonly string[], keep: ReadonlySet<string>): string[] {
  const kept = new Set(keep.values().flatMap((name) => name.split("/")));
  const plain = excludes.flatMap((pattern) => /(?:^|\/)(\w[\w.-]*)\/?$/.exec(pattern)?.[1] ?? []);
  return [".aht", ...REBUILDABLE, ...plain].filter((leaf) => !kept.has(leaf));
}

function prunedInError(tree: Tree, prune: readonly string[], exclusions: Exclusions): Set<string> {
  const wanted = [...tree].filter(([name, { kind }]) =>
    kind === "folder" && prune.includes(leafOf(name)) && !isInGit(name) && !exclusions.covers(name, true)
  );
  return new Set(wanted.map(([name]) => leafOf(name)));
}

/** The built-in names there that are excluded so far, and that are a repository or hold something that git tracks. */
async function trackedThere(
  { connection }: RemoteCopy,
  root: string,
  tree: Tree,
  exclusions: Exclusions,
): Promise<string[]> {
  const doubtful = [...tree].filter(([name, { kind }]) =>
    hasBuiltInName(name) && /^(rebuildable|clutter)$/.test(exclusions.reasonFor(name, kind === "folder") ?? "")
  ).map(([name]) => name);
  if (doubtful.length === 0) return [];
  const checkouts = new Set(doubtful.map((name) => parentsOf(name).findLast((up) => tree.has(`${up}/.git`)) ?? ""));
  const words = (names: Iterable<string>) => [...names].map((name) => shellWord(`./${name}`)).join(" ");
  // Two zero bytes end each list.
  const script = `cd ${shellWord(root)} || exit
for checkout in ${words(checkouts)}; do
  (cd "$checkout" && ${LIST_TRACKED.map(shellWord).join(" ")}) 2>/dev/null; printf './\\0\\0'
done
for name in ${words(doubtful)}; do [ ! -e "$name/.git" ] || printf '%s\\0' "\${name#./}"; done`;
  const lists = (await ask(connection, "ask git", script)).split("\0\0");
  const names = [...checkouts, ""].flatMap((checkout, i) =>
    (lists[i] ?? "").split("\0").map((name) => posix.join(checkout, name))
  );
  const tracked = new Set(names.flatMap((name) => [...upFrom(name)]));
  return doubtful.filter((name) => tracked.has(name));
}

function requireWhole({ remote }: RemoteCopy, root: string, tree: Tree): void {
  const astray = tree.keys().find((name) => name.includes("/") && tree.get(posix.dirname(name))?.kind !== "folder");
  if (astray) throw new Failure(`${remote.name} listed ${JSON.stringify(astray)}, which is in no folder of ${root}.`);
}

/** Applies the rule of the scan here to the listing there. Gives only the outermost names. */
function leftOutThere({ tree, leftOut }: Listing, { exclusions }: Scan, isLogin: (name: string) => boolean): LeftOut[] {
  const reasons = new Map(leftOut.map(({ name, reason }) => [name, exclusions.reasonFor(name, false) ?? reason]));
  for (const [name, { kind }] of tree) {
    const reason = exclusions.reasonFor(name, kind === "folder") ?? (isLogin(name) ? "login" : undefined);
    if (reason) reasons.set(name, reason);
  }
  return [...reasons].filter(([name]) => !parentsOf(name).some((parent) => reasons.has(parent)))
    .map(([name, reason]) => ({ name, reason })).sort((a, b) => a.name < b.name ? -1 : 1);
}

/** Either side's version would take the place of the other's, with all that is in it. */
function requireFoldersAroundLogins(root: string, leftOut: readonly LeftOut[], trees: readonly Tree[]): void {
  const holders = leftOut.filter(({ reason }) => reason === "login").flatMap(({ name }) => parentsOf(name));
  const reshaped = holders.find((name) => trees.some((tree) => tree.has(name) && tree.get(name)!.kind !== "folder"));
  if (!reshaped) return;
  throw new Refused(
    `${join(root, reshaped)} holds a login on one machine, and is not a folder on the other. Rename one of them.`,
  );
}

function dropAll(trees: readonly Tree[], leftOut: readonly LeftOut[]): void {
  const names = new Set(leftOut.map(({ name }) => name));
  for (const tree of trees.filter((tree) => names.values().some((name) => tree.has(name)))) {
    for (const name of tree.keys()) if (upFrom(name).some((above) => names.has(above))) tree.delete(name);
  }
}

/** What one machine left out of all parts. A name is relative to the project, or absolute for an extra. */
export function leftOutOf({ folder }: RemoteCopy, parts: readonly Part[], side: "here" | "there"): LeftOut[] {
  return parts.flatMap(({ hereRoot, leftOut }) =>
    leftOut[side].map(({ name, reason }) => ({ name: hereRoot === folder ? name : join(hereRoot, name), reason }))
  );
}

/** Tells the user what does not travel from one machine, and what else keeps a name from travelling. */
export function leftOutWarnings(copy: RemoteCopy, parts: readonly Part[], from: "here" | "there"): string[] {
  const [here, there] = [leftOutOf(copy, parts, "here"), leftOutOf(copy, parts, "there")];
  const logins = [...here, ...there].filter(({ reason }) => reason === "login").map(({ name }) => name).sort();
  // Nobody misses the caches of the machine that receives.
  const named = (leftOut: LeftOut[], side: string) =>
    leftOut.filter(({ reason }) => reason !== "login" && (side === from || reason !== "rebuildable"));
  return [
    ...copy.barred.map((path) => `${path} was included once. It can hold a login, so it no longer travels.`),
    ...logins.length > 0 ? [`What can hold a login stays on its own machine: ${some(logins, 10)}.`] : [],
    ...leftOutNotes(named(here, "here"), "Left here"),
    ...leftOutNotes(named(there, "there"), `Left on ${copy.remote.name}`),
  ];
}
