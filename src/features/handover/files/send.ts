import { join } from "node:path";
import { Failure } from "../../../base/errors.ts";
import { discard, lstat, mtimeOf, writeAtomic } from "../../../base/files.ts";
import { shellWord } from "../../../base/text.ts";
import { parentsOf } from "../../trees/names.ts";
import { type GitChanges, joinRepositories } from "../git/join.ts";
import { updateCommands } from "../git/refs.ts";
import { sideHere, sideThere } from "../git/side.ts";
import { ask } from "../remote/connection.ts";
import type { RemoteCopy } from "../remote_copy.ts";
import type { Part } from "./parts.ts";
import { bytesIn, entryAt, sameContent, sameEntry, scanThere, taking, type Tree, withStamps } from "./tree.ts";

/** What it takes to make a part there the same as here, except that its repositories lose nothing. */
export interface SendPlan extends Part {
  send: string[];
  remove: string[];
  git: GitChanges;
  /** Work on the other machine that is not here, and that sending would overwrite or mix with. */
  foreign: string[];
  /** Folders there that something else is to replace, and that hold a repository or something that was left out. */
  inTheWay: string[];
}

export async function planSend(copy: RemoteCopy, part: Part): Promise<SendPlan> {
  const { here, there, agreement, leftOut } = part;
  const { base } = agreement;
  const sides = { source: sideHere(copy, part), target: sideThere(copy, part) };
  const git = await joinRepositories({ ...sides, agreement, sending: true, sourceName: "handover" });
  const outsideGit = (tree: Tree) => [...tree.keys()].filter((name) => !git.dirs.locate(name));
  const namesThere = outsideGit(there);
  const isForeign = (name: string) =>
    there.get(name)!.kind !== "folder" && ![here, base].some((tree) => sameContent(tree.get(name), there.get(name)));
  const isReshaped = (name: string) => here.has(name) && here.get(name)!.kind !== there.get(name)!.kind;
  const untouchable = [
    ...leftOut.there.map(({ name }) => name),
    ...git.dirs.all.values().filter((dir) => there.has(dir)),
  ];
  const pinned = new Set(untouchable.flatMap(parentsOf));
  const gone = namesThere.filter((name) =>
    isReshaped(name) || (!here.has(name) && base.has(name) && !pinned.has(name))
  );
  return {
    ...part,
    git,
    send: [...outsideGit(here).filter((name) => !sameEntry(here.get(name), there.get(name))), ...git.take].sort(),
    remove: [...gone, ...git.remove].sort().reverse(),
    foreign: [...namesThere.filter(isForeign), ...git.foreign].sort(),
    inTheWay: namesThere.filter((name) => pinned.has(name) && isReshaped(name)),
  };
}

/** Sends a part that has nothing foreign. What it removes or overwrites there is a copy of what was once here. */
export async function sendFiles(copy: RemoteCopy, plan: SendPlan): Promise<void> {
  const { hereRoot, thereRoot, here, there, agreement, send, remove, git } = plan;
  const agreed = agreedAfter(plan);
  if (send.length + remove.length > 0 || there.size === 0) {
    agreement.pending = new Map(send.map((name) => [name, here.get(name)!]));
    copy.record.save();
    if (remove.length > 0 || there.size === 0) await prepareThere(copy, plan);
    const total = bytesIn(here, send);
    const onBytes = (done: number) => copy.progress("Sending files", done, total);
    onBytes(0);
    // The folders above go too, or rsync could not write into one that is read-only.
    const names = new Set(send.flatMap((name) => [...parentsOf(name), name]));
    await copy.connection.send({ here: hereRoot, there: thereRoot, names: [...names], onBytes });
    await noteLateEdits(copy, plan, agreed);
  }
  await sendRefs(copy, plan, agreed);
  const base = agreement.without(git.unsettled, agreed);
  Object.assign(agreement, { base, pending: new Map(), refs: git.refsThere, reclaims: [] });
}

/** What the other machine will hold of the names that aht knows. */
function agreedAfter({ here, there, agreement, send, remove, git }: SendPlan): Tree {
  const isKnown = (name: string) => here.has(name) || agreement.base.has(name) || git.dirs.locate(name) !== undefined;
  const agreed = withStamps(new Map(there.entries().filter(([name]) => isKnown(name))), here);
  for (const name of remove) agreed.delete(name);
  for (const name of send) agreed.set(name, here.get(name)!);
  return agreed;
}

async function prepareThere({ connection }: RemoteCopy, { thereRoot, there, remove }: SendPlan): Promise<void> {
  const { folder: folders = [], file = [], link = [] } = Object.groupBy(remove, (name) => there.get(name)!.kind);
  const each = (names: string[], command: string) =>
    names.length > 0 ? `printf './%s\\0' ${names.map(shellWord).join(" ")} | xargs -0 ${command}` : ":";
  await ask(
    connection,
    `prepare ${thereRoot}`,
    `mkdir -p ${shellWord(thereRoot)} && cd ${shellWord(thereRoot)} || exit
${each([...file, ...link], "rm -f")} || exit
${each(folders, "rmdir 2>/dev/null")}`,
  );
}

/** A file that was saved again on the way arrived in some other version, which must not pass for work done there. */
async function noteLateEdits({ connection }: RemoteCopy, plan: SendPlan, agreed: Tree): Promise<void> {
  const { hereRoot, thereRoot, present, send } = plan;
  const edited = send.filter((name) => {
    const seen = present.entries.get(name)!;
    const info = seen.kind === "file" && lstat(join(hereRoot, name));
    return info !== false && (!info || info.size !== seen.size || mtimeOf(info) !== seen.mtime);
  });
  if (edited.length === 0) return;
  const arrived = await scanThere(connection, thereRoot, { pick: taking(edited) });
  for (const name of edited) {
    if (arrived.has(name)) agreed.set(name, arrived.get(name)!);
    else agreed.delete(name);
  }
}

/** Last, so that no ref there ever names an object that has not arrived. */
async function sendRefs(copy: RemoteCopy, plan: SendPlan, agreed: Tree): Promise<void> {
  const { git, thereRoot } = plan;
  const written = join(copy.scratch, "outgoing");
  for (const [name, bytes] of git.write) {
    writeAtomic(join(written, name), bytes, { durable: false });
    // rsync gives the folders above a file the modes that they have here.
    for (const parent of parentsOf(name)) Deno.chmodSync(join(written, parent), agreed.get(parent)?.mode ?? 0o755);
    Deno.chmodSync(join(written, name), 0o644);
    agreed.set(name, entryAt(join(written, name))!);
  }
  await copy.connection.send({ here: written, there: thereRoot, names: [...git.write.keys()] });
  discard(written);
  for (const [dir, updates] of git.updates) {
    const outputs = await sideThere(copy, plan).git(dir, updateCommands(updates));
    if (outputs.includes(undefined)) {
      throw new Failure(`git could not update the refs of ${dir} on ${copy.remote.name}.`);
    }
  }
}
