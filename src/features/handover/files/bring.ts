import { dirname, join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { Failure } from "../../../base/errors.ts";
import { lstat, makeFolder, mtimeOf, stampOf } from "../../../base/files.ts";
import { localTime } from "../../../base/time.ts";
import { realPath } from "../../../base/typed_path.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Transaction } from "../../../projects/transaction.ts";
import { keptFolder } from "../../trees/apply.ts";
import { gitDirsOf, isInGit, readRefs, refFiles } from "./git_dirs.ts";
import type { Action } from "./merge.ts";
import { type Merge, planFolderMerge } from "./merge_git.ts";
import type { Part } from "./parts.ts";
import type { Refs } from "../record.ts";
import { bytesIn, entryAt, sameContent, type Tree, withStamps } from "./tree.ts";
import type { RemoteCopy } from "../remote_copy.ts";

/** A part on its way back. */
export interface Return extends Part, Merge {
  /** Where its files are downloaded to. */
  incoming: string;
  refsThere: Refs;
}

const STEPS_IN_A_UNIT = 500;

export async function planReturn(copy: RemoteCopy, part: Part, prefer?: "here" | "there"): Promise<Return> {
  const { hereRoot, thereRoot, here, there, agreement } = part, remote = copy.remote.name;
  const incoming = join(copy.scratch, "incoming", digest("sha1", hereRoot).slice(0, 8));
  await download(copy, { thereRoot, there, incoming }, gitDirsOf(there).flatMap((dir) => refFiles(there, dir)));
  const refs = { base: agreement.refs, here: readRefs(hereRoot, here), there: readRefs(incoming, there) };
  const label = `from ${remote} ${localTime(copy.context.now()).slice(0, 10)}`;
  const merge = planFolderMerge({ base: agreement.base, here, there }, refs, { prefer, label, remote });
  return { ...part, ...merge, incoming, refsThere: refs.there };
}

/** Fetches the files that are not downloaded yet, and checks that each is what was listed. */
export async function download(
  { connection, progress }: Pick<RemoteCopy, "connection" | "progress">,
  { thereRoot, there, incoming, hereRoot }: { thereRoot: string; there: Tree; incoming: string; hereRoot?: string },
  wanted: readonly string[],
): Promise<void> {
  const isMissing = (name: string) => !sameContent(entryAt(join(incoming, name)), there.get(name));
  const names = [...new Set(wanted)].filter((name) => there.get(name)?.kind === "file" && isMissing(name));
  const total = bytesIn(there, names);
  const onBytes = (done: number) => progress("Fetching files", done, total);
  makeFolder(incoming);
  await connection.fetch({ here: incoming, there: thereRoot, names, basis: hereRoot, onBytes });
  const changed = names.find(isMissing);
  if (changed) throw new Failure(`${changed} changed on ${connection.remote.name} while it was fetched. Try again.`);
}

export function downloadReturn(copy: RemoteCopy, back: Return): Promise<void> {
  return download(
    copy,
    back,
    back.actions.flatMap(({ do: verb, name }) => verb === "take" || verb === "keep" ? [name] : []),
  );
}

/** Carries out the merge. Links are made last, and nothing is written through one. */
export async function bring(transaction: Transaction, back: Return): Promise<void> {
  const { hereRoot, here, there, incoming, actions, agreement } = back;
  const targetOf = (action: Action) => action.do === "take" ? action.to : action.name;
  const pathOf = (name: string) => {
    const path = join(hereRoot, name);
    if (realPath(dirname(path)) === dirname(path)) return path;
    throw new Failure(`${name} was not brought back: a link is in place of its folder, and could lead anywhere.`);
  };
  const setAside = (name: string): Step[] => {
    const path = pathOf(name), info = lstat(path), seen = here.get(name)?.here;
    if (info && seen && stampOf(info) !== seen) throw new Failure(`${path} was changed just now. Run this again.`);
    return info ? [{ do: "set-aside", path, redundant: isInGit(name) }] : [];
  };
  const create = (name: string, path: string, mode: number): Step => {
    const file = join(incoming, name);
    return { do: "create", path, content: { file, scratch: true }, mode, mtime: mtimeOf(Deno.statSync(file)) };
  };
  const perform = async <T>(items: readonly T[], plan: (item: T) => Step[]) => {
    for (let i = 0; i < items.length; i += STEPS_IN_A_UNIT) {
      const steps = items.slice(i, i + STEPS_IN_A_UNIT).flatMap(plan);
      const result = await transaction.apply(() => ({ steps, replannable: true }));
      if (result.status !== "done") throw new Failure(`${result.reason} Nothing is lost. Run this again.`);
    }
  };
  const takes = actions.filter((action) => action.do === "take");
  const { file: files = [], folder: folders = [], link: links = [] } = Object.groupBy(
    takes,
    ({ name }) => there.get(name)!.kind,
  );

  // Only the outermost: what lies below it goes along.
  const reshaped = takes.filter(({ name, to }) => here.has(to) && here.get(to)!.kind !== there.get(name)!.kind);
  await perform(reshaped, ({ to }) => setAside(to));
  for (const { to } of folders) Deno.mkdirSync(pathOf(to), { recursive: true });
  // A repository's objects go in before anything that refers to them.
  const rank = ({ to }: { to: string }) => !isInGit(to) ? 1 : to.includes("/objects/") ? 0 : 2;
  await perform(files.sort((a, b) => rank(a) - rank(b)), ({ name, to, mode }) => {
    Deno.mkdirSync(dirname(pathOf(to)), { recursive: true });
    return [...setAside(to), create(name, pathOf(to), mode)];
  });
  await perform(actions.filter((action) => action.do === "write"), ({ name, text }) => [
    ...setAside(name),
    { do: "create", path: pathOf(name), content: { text }, mode: 0o644 },
  ]);
  // Under the whole path, since the project and its extras can have files of one name.
  const keptBelow = join(keptFolder(transaction.context, transaction.id), "there", back.thereRoot);
  const losers = actions.filter((action) => action.do === "keep" && there.get(action.name)!.kind === "file")
    .map(({ name }) => ({ name, keptAt: join(keptBelow, name) }))
    .filter(({ keptAt }) => !lstat(keptAt));
  await perform(losers, ({ name, keptAt }) => [create(name, keptAt, there.get(name)!.mode)]);
  for (const { name, keptAt } of losers) transaction.remarks.kept.push({ path: join(back.thereRoot, name), keptAt });
  await perform(
    actions.filter((action) => action.do === "remove").reverse(),
    ({ name }) => here.get(name)!.kind === "folder" ? [{ do: "prune", path: pathOf(name) }] : setAside(name),
  );
  await perform(links, ({ to }) => setAside(to));
  for (const { name, to } of links) {
    Deno.mkdirSync(dirname(pathOf(to)), { recursive: true });
    Deno.symlinkSync(there.get(name)!.sum, pathOf(to));
  }
  for (const action of [...folders, ...actions.filter((action) => action.do === "chmod")].reverse()) {
    const path = pathOf(targetOf(action));
    if (lstat(path)?.isSymlink === false) Deno.chmodSync(path, action.mode);
  }
  Object.assign(agreement, { base: withStamps(there, here), refs: back.refsThere });
}
