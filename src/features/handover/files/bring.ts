import { dirname, join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { lstat, makeFolder, mtimeOf, writeAtomic } from "../../../base/files.ts";
import { localTime } from "../../../base/time.ts";
import type { Transaction } from "../../../projects/transaction.ts";
import { applyToFolders, type FolderChanges, keptFolder } from "../../trees/apply.ts";
import { filesAt } from "../../trees/contents.ts";
import { leafOf, parentsOf } from "../../trees/names.ts";
import type { Change } from "../../trees/present.ts";
import { inGitDir } from "../../trees/repositories.ts";
import type { Entry } from "../../trees/scan.ts";
import { some } from "../../trees/warnings.ts";
import { type GitChanges, joinRepositories } from "../git/join.ts";
import { updatedReftable } from "../git/reftable.ts";
import { incomingOf, sideHere, sideThere } from "../git/side.ts";
import { worktreeLinks } from "../git/worktrees.ts";
import type { RemoteCopy } from "../remote_copy.ts";
import { download } from "./download.ts";
import { type Action, type Conflict, planMerge } from "./merge.ts";
import type { Part } from "./parts.ts";
import { withStamps } from "./tree.ts";

/** A part on its way back. */
export interface Return extends Part {
  /** For what is outside git directories. */
  actions: Action[];
  conflicts: Conflict[];
  git: GitChanges;
  /** Where its files are downloaded to. */
  incoming: string;
  /** Once it has been carried out: the note on what could not be put in place. */
  blocked?: string;
}

export async function planReturn(copy: RemoteCopy, part: Part, prefer?: "here" | "there"): Promise<Return> {
  const { context, remote } = copy;
  const { here, there, agreement, present } = part;
  const sides = { source: sideThere(copy, part), target: sideHere(copy, part) };
  const git = await joinRepositories({ ...sides, agreement, sending: false, sourceName: remote.name });
  // A worktree's or a submodule's `.git` is a file, and all that leads to its repository.
  const isGits = (name: string) => git.dirs.locate(name) !== undefined || (leafOf(name) === ".git" && here.has(name));
  const names = [...here.keys(), ...there.keys()].filter((name) => !isGits(name));
  const untouchable = present.entries.keys().filter((name) => !here.has(name) || isGits(name));
  const pinned = new Set([...untouchable, ...part.leftOut.here.map(({ name }) => name)].flatMap(parentsOf));
  const label = `from ${remote.name} ${localTime(context.now()).slice(0, 10)}`;
  const keyOf = (name: string) => context.platform.spelling.key(`/${name}`);
  const merge = planMerge({ base: agreement.base, here, there }, names, { prefer, label, pinned, keyOf });
  const arriving = new Set([...git.take, ...merge.actions.filter(isTakenInPlace).map(({ name }) => name)]);
  for (const [name, bytes] of await worktreeLinks(part, sides.source)) {
    if (arriving.has(name)) git.write.set(name, bytes);
  }
  return { ...part, ...merge, git, incoming: incomingOf(copy, part) };
}

function isTakenInPlace(action: Action): boolean {
  return action.do === "take" && action.to === action.name;
}

export function changesGit({ take, write, updates }: GitChanges): boolean {
  const hasUpdates = updates.values().some((table) => Object.keys(table).length > 0);
  return hasUpdates || write.size > 0 || take.some((name) => !/\/(index|FETCH_HEAD)$/.test(name));
}

/** The same for as long as the same names would be changed, from the same content here to the same content. */
export function fingerprintOf(returns: readonly Return[]): string {
  const parts = returns.map(({ hereRoot, here, there, actions, git }) => {
    const names = [...actions.map(({ name }) => name), ...git.take, ...git.remove, ...git.write.keys()];
    const contents = names.map((name) => [name, here.get(name)?.sum, there.get(name)?.sum]);
    return { hereRoot, actions, contents, updates: [...git.updates] };
  });
  return digest("sha256", JSON.stringify(parts));
}

export async function downloadReturn(copy: RemoteCopy, back: Return): Promise<void> {
  const { actions, git, hereRoot, incoming } = back;
  const fetched = actions.filter((action) => action.do === "take" || action.do === "keep").map(({ name }) => name);
  await download(copy, back, [...fetched, ...git.take]);
  for (const [dir, updates] of git.updates) {
    if (Object.keys(updates).length === 0) continue;
    const places = { gitDir: join(hereRoot, dir), objects: join(incoming, dir, "objects"), scratch: `${incoming}-git` };
    for (const [name, bytes] of await updatedReftable(copy.context, places, updates)) {
      const whole = inGitDir(dir, `reftable/${name}`);
      if (name === "tables.list" || !back.here.has(whole)) git.write.set(whole, bytes);
    }
  }
  for (const [name, bytes] of git.write) writeAtomic(writtenPath(back, name), bytes, { durable: false });
}

/** Where a file that aht has put together waits. */
function writtenPath({ incoming }: Return, name: string): string {
  return join(`${incoming}-written`, name);
}

/** Carries out downloaded merges as one operation, and gives its id if there was anything to do. */
export async function bring(
  transaction: Transaction,
  copy: RemoteCopy,
  returns: Return[],
): Promise<string | undefined> {
  const folders = returns.map((back) => folderChangesOf(transaction, back));
  const changesFiles = folders.some(({ changes }) => changes.length > 0);
  for (const back of returns) keepUnpreferred(transaction, back);
  const title = `Reclaim of ${copy.folder} from ${copy.remote.name}`;
  if (changesFiles) await applyToFolders(transaction, folders, { kind: "reclaim", title });
  const operation = changesFiles ? transaction.id : undefined;
  for (const { agreement, here, there, git } of returns) {
    agreement.advance(agreement.without(git.unsettled, withStamps(there, here)), git.refsThere, operation);
  }
  return operation;
}

/** The merge as changes for the writer. */
function folderChangesOf(transaction: Transaction, back: Return): FolderChanges {
  const { present, hereRoot, there, incoming, actions, git } = back;
  const wanted = new Map<string, Entry | undefined>();
  const sources = new Map<string, string>();
  const putFile = (name: string, path: string, mode: number) => {
    const info = Deno.statSync(path);
    sources.set(name, path);
    wanted.set(name, { name, kind: "file", mode, size: info.size, mtime: mtimeOf(info) });
  };
  const take = (name: string, to = name, mode = there.get(name)!.mode) => {
    const { kind, sum } = there.get(name)!;
    if (kind === "file") putFile(to, join(incoming, name), mode);
    else wanted.set(to, kind === "link" ? { name: to, kind, target: sum } : { name: to, kind, mode });
  };
  for (const action of actions) {
    const { name } = action;
    if (action.do === "take") take(name, action.to, action.mode);
    else if (action.do === "remove") wanted.set(name, undefined);
    else if (action.do === "chmod" && there.get(name)!.kind === "file") {
      putFile(name, join(hereRoot, name), action.mode);
    } else if (action.do === "chmod") take(name, name, action.mode);
  }
  for (const name of git.take) take(name);
  for (const name of git.remove) wanted.set(name, undefined);
  for (const name of git.write.keys()) putFile(name, writtenPath(back, name), 0o644);
  complete(back, wanted);

  // A repository's objects go in before anything that refers to them.
  const rank = ({ name, to }: Change) => to?.kind !== "file" || !git.dirs.locate(name) ? 0 : orderInGit(name);
  const changes = [...wanted.keys()].sort().map((name) => ({
    name,
    from: present.entries.get(name),
    to: wanted.get(name),
  }));
  const { possible, staying } = present.sift(changes);
  const missed = staying.filter((name) => wanted.get(name));
  git.unsettled.push(...missed);
  if (missed.length > 0) {
    back.blocked = `Not fetched, because something here is in the way: ${some(missed)}.`;
    transaction.note(back.blocked);
  }
  return {
    present,
    contents: filesAt(({ name }) => sources.get(name)!),
    changes: possible.sort((a, b) => rank(a) - rank(b)),
  };
}

function orderInGit(name: string): number {
  if (name.includes("objects/")) return 0;
  return name.endsWith("tables.list") ? 2 : 1;
}

/** Adds the folders that new names need, and takes away what is in a folder that something else replaces. */
function complete({ present, here, there }: Return, wanted: Map<string, Entry | undefined>): void {
  const coming = [...wanted.values()].filter((entry) => entry !== undefined);
  for (const name of new Set(coming.flatMap(({ name }) => parentsOf(name)))) {
    const isThere = wanted.has(name) ? wanted.get(name) : present.entries.get(name);
    if (!isThere) wanted.set(name, { name, kind: "folder", mode: there.get(name)?.mode ?? 0o755 });
  }
  const replaced = new Set(
    coming.filter(({ name, kind }) => kind !== "folder" && here.get(name)?.kind === "folder").map(({ name }) => name),
  );
  for (const name of replaced.size > 0 ? here.keys() : []) {
    if (parentsOf(name).some((parent) => replaced.has(parent))) wanted.set(name, undefined);
  }
}

/** Under the whole path there, since the project and its extras can have files of one name. */
function keepUnpreferred(transaction: Transaction, { actions, there, thereRoot, incoming }: Return): void {
  const kept = join(keptFolder(transaction.context, transaction.id), "there", thereRoot);
  for (const { name } of actions.filter((action) => action.do === "keep" && there.get(action.name)!.kind === "file")) {
    let keptAt = join(kept, name);
    for (let n = 2; lstat(keptAt); n++) keptAt = join(kept, `${name}.${n}`);
    makeFolder(dirname(keptAt));
    Deno.copyFileSync(join(incoming, name), keptAt);
    transaction.remarks.kept.push({ path: join(thereRoot, name), keptAt });
  }
}
