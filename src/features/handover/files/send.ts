import { join, posix } from "node:path";
import { lstat, stampOf } from "../../../base/files.ts";
import { shellWord } from "../../../base/text.ts";
import { ask } from "../remote/connection.ts";
import { isGitNoise, readRefs } from "./git_dirs.ts";
import type { Part } from "./parts.ts";
import { bytesIn, parentsOf, sameContent, sameEntry, scanThere, taking, type Tree, withStamps } from "./tree.ts";
import type { RemoteCopy } from "../remote_copy.ts";

/** What it takes to make a part there the same as here. */
export interface SendPlan extends Part {
  send: string[];
  remove: string[];
  /** Work on the other machine that is not here, and that sending would overwrite or mix with. */
  foreign: string[];
}

export function planSend(part: Part): SendPlan {
  const { here, there, agreement: { base } } = part;
  const isForeign = (name: string) =>
    there.get(name)!.kind !== "folder" && !isGitNoise(name) &&
    ![here, base].some((tree) => sameContent(tree.get(name), there.get(name)));
  return {
    ...part,
    send: [...here.keys()].filter((name) => !sameEntry(here.get(name), there.get(name))).sort(),
    remove: [...there.keys()].filter((name) =>
      here.has(name) ? here.get(name)!.kind !== there.get(name)!.kind : base.has(name)
    ).sort().reverse(),
    foreign: [...there.keys()].filter(isForeign).sort(),
  };
}

/** Sends a part that has nothing foreign. What it removes or overwrites there is a copy of what was once here. */
export async function sendFiles(copy: RemoteCopy, plan: SendPlan): Promise<void> {
  const { hereRoot, thereRoot, here, there, agreement, send, remove } = plan;
  const agreed = withStamps(here, there), refs = readRefs(hereRoot, here);
  if (send.length + remove.length > 0 || there.size === 0) {
    agreement.pending = new Map(send.map((name) => [name, here.get(name)!]));
    copy.record.save();
    if (remove.length > 0 || there.size === 0) await prepareThere(copy, plan);
    // The folders above go too, or rsync could not write into one that is read-only.
    const names = [...new Set(send.flatMap((name) => [...parentsOf(name), name]))], total = bytesIn(here, send);
    const onBytes = (done: number) => copy.progress("Sending files", done, total);
    onBytes(0);
    await copy.connection.send({ here: hereRoot, there: thereRoot, names, onBytes });
    await noteLateEdits(copy, plan, agreed);
  }
  Object.assign(agreement, { base: agreed, pending: new Map(), refs });
}

async function prepareThere({ connection }: RemoteCopy, { thereRoot, there, remove }: SendPlan): Promise<void> {
  const { folder: folders = [], file = [], link = [] } = Object.groupBy(remove, (name) => there.get(name)!.kind);
  const each = (names: string[], command: string) =>
    names.length > 0 ? `printf './%s\\0' ${names.map(shellWord).join(" ")} | xargs -0 ${command}` : ":";
  // A folder that still holds something rebuildable stays.
  await ask(
    connection,
    `prepare ${thereRoot}`,
    `mkdir -p ${shellWord(posix.normalize(thereRoot))} && cd ${shellWord(thereRoot)} || exit
${each([...file, ...link], "rm -f")} || exit
${each(folders, "rmdir 2>/dev/null")}`,
  );
}

/** A file that was saved again on the way arrived in some other version, which must not pass for work done there. */
async function noteLateEdits({ connection }: RemoteCopy, plan: SendPlan, agreed: Tree): Promise<void> {
  const { hereRoot, thereRoot, here, send } = plan;
  const edited = send.filter((name) => {
    const info = lstat(join(hereRoot, name)), stamp = here.get(name)!.here;
    return stamp && stamp !== (info && stampOf(info));
  });
  if (edited.length === 0) return;
  const arrived = await scanThere(connection, thereRoot, { pick: taking(edited) });
  for (const name of edited) {
    if (arrived.has(name)) agreed.set(name, arrived.get(name)!);
    else agreed.delete(name);
  }
}
