import { basename, dirname, join, posix, relative } from "node:path";
import { Failure, Refused } from "../../../base/errors.ts";
import { stat } from "../../../base/files.ts";
import { sleep } from "../../../base/locks.ts";
import { some } from "../../trees/warnings.ts";
import { type Excludes, excludesOf, trackedHere, trackedThere } from "./excludes.ts";
import { loginsOf } from "./extras.ts";
import type { Agreement } from "../record.ts";
import { parentsOf, scanHere, scanThere, taking, type Tree } from "./tree.ts";
import { type RemoteCopy, together } from "../remote_copy.ts";

/** The project's folder or one of its extras, as it is on both machines. */
export interface Part {
  /** For an extra that is a single file, these are the folders that hold it. */
  hereRoot: string;
  thereRoot: string;
  here: Tree;
  there: Tree;
  agreement: Agreement;
  /** What stays here and would be missed. */
  left: string[];
  /** What stays on either machine because it can hold a login. */
  logins: string[];
}

/** Reads the project and its extras on both machines. With `returning`, what git tracks there counts too. */
export async function readParts(copy: RemoteCopy, returning = false): Promise<Part[]> {
  const parts = [], allLogins = loginsOf(copy.context, copy);
  copy.progress("Comparing files");
  for (const { from, to } of [{ from: copy.folder, to: copy.there }, ...copy.extras]) {
    const info = stat(from), agreement = copy.record.about(to);
    if (!info) continue;
    const excludes: Excludes = info.isDirectory
      ? await excludesFor(copy, from, to, returning)
      : { stays: (name) => name !== basename(from), matters: () => false, prune: [] };
    const [hereRoot, thereRoot] = info.isDirectory ? [from, to] : [dirname(from), posix.dirname(to)];
    const pick = taking([info.isDirectory ? "." : basename(from)]);
    const isLogin = allLogins.below(hereRoot), logins = new Set<string>();
    const stays = (name: string) => excludes.stays(name) || (isLogin(name) && Boolean(logins.add(name)));
    // The other machine reads its copy while this one is read.
    const [there, { tree: here, left }] = await together(
      scanThere(copy.connection, thereRoot, { ...excludes, stays, pick, known: agreement.base }),
      sleep(0).then(() => scanHere(hereRoot, stays, agreement.base)),
    );
    const astray = there.keys().find((name) => parentsOf(name).some((parent) => there.get(parent)?.kind !== "folder"));
    if (astray) {
      throw new Failure(`${copy.remote.name} listed ${JSON.stringify(astray)}, which is in no folder of ${to}.`);
    }
    // Either side's version would take the place of the other's, with all that is in it.
    const reshaped = [...logins].flatMap(parentsOf)
      .find((name) => [here, there].some((tree) => tree.has(name) && tree.get(name)!.kind !== "folder"));
    if (reshaped) {
      throw new Refused(
        `${
          join(hereRoot, reshaped)
        } holds a login on one machine, and is not a folder on the other. Rename one of them.`,
      );
    }
    agreement.catchUp(there);
    const missed = left.filter((name) => excludes.matters(name) && !logins.has(name)).sort();
    parts.push({ hereRoot, thereRoot, here, there, agreement, left: missed, logins: [...logins].sort() });
  }
  return parts;
}

/** Tells the user what stays because it can hold a login, if anything does. */
export function loginNotes({ folder, barred }: RemoteCopy, parts: readonly Part[]): string[] {
  const names = parts.flatMap(({ hereRoot, logins }) =>
    logins.map((name) => hereRoot === folder ? name : join(hereRoot, name))
  );
  return [
    ...barred.map((path) => `${path} was included once. It can hold a login, so it no longer travels.`),
    ...names.length > 0 ? [`What can hold a login stays on its own machine: ${some(names, 10)}.`] : [],
  ];
}

/** The same for both machines: a name that only one of them left out would pass for deleted. */
async function excludesFor(
  { context, connection, entry }: RemoteCopy,
  from: string,
  to: string,
  returning: boolean,
): Promise<Excludes> {
  const included = (entry.extras ?? []).filter((path) => context.platform.spelling.contains(from, path));
  const tracked = await Promise.all([
    trackedHere(context, from),
    returning ? trackedThere(context, connection, to) : [],
  ]);
  return await excludesOf(context, [...included.map((path) => relative(from, path)), ...tracked.flat()]);
}
