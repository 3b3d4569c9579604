import { join, posix } from "node:path";
import { attempt, Refused } from "../../base/errors.ts";
import { list, lstat, mtimeOf, readText } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { tilde } from "../../base/text.ts";
import { identityOf, readMarker } from "../../projects/markers.ts";
import type { Operation } from "../../projects/operations.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { applyChanges, type ChangeRecord, keptFolder } from "./apply.ts";
import { type Contents, filesAt } from "./contents.ts";
import { objectionsToChanging } from "./in_use.ts";
import { type Change, Present } from "./present.ts";
import { some } from "./warnings.ts";

/** A file that was put in place has the time that it was given until it is edited. */
const BY_TIME: Pick<Contents, "isIn"> = { isIn: ({ mtime }, file) => mtimeOf(file.statSync()) === mtime };

/** Rolls back an operation that changed a project's files. A file that has changed again since stays as it is. */
export async function takeBack(transaction: Transaction, { id, files }: Operation): Promise<void> {
  const { context, options: { apply } } = transaction, kept = keptFolder(context, id);
  const record: ChangeRecord | undefined = parseObject(readText(join(kept, "changes.json")));
  if (record?.version !== 1) throw new Refused(`The list of what operation ${id} changed cannot be read in ${kept}.`);
  const folder = whereNow(transaction, files!);
  const { blockers, warnings } = await objectionsToChanging(context, transaction, folder);
  if (blockers.length > 0) throw new Refused(blockers.join("\n"));

  // From the folders themselves, whose names end in the step's number, so that it also holds after a crash.
  const setAside = new Map(
    list(kept).flatMap(({ name: tag, isDirectory }) => {
      const name = isDirectory && record.leaving[Number(tag.split("-").at(-1))];
      return name && lstat(join(kept, tag, posix.basename(name)))
        ? [[name, join(kept, tag, posix.basename(name))]]
        : [];
    }),
  );
  const present = await Present.of(context, folder, [], record.changes.map(({ from, to }) => (from ?? to)!)),
    back: Change[] = [],
    edited = [];
  for (const { name, from, to } of record.changes) {
    const now = present.entries.get(name), isThere = lstat(join(folder, name)) !== undefined;
    // An operation that stopped half-way can have set a file aside without putting the other in its place.
    const untouched = isThere ? now && present.matches(name, to, BY_TIME) : from !== undefined;
    if (untouched && (from?.kind !== "file" || setAside.has(name))) back.push({ name, from: now, to: from });
    else if (!present.matches(name, from, BY_TIME)) edited.push(name);
  }
  const { possible, staying } = present.sift(back), left = [...edited, ...staying];
  const contents = filesAt(({ name }) => setAside.get(name)!),
    operation = { kind: "rollback", title: `Rollback of ${id}` };
  if (apply) await applyChanges(transaction, present, contents, possible, operation);
  const names = some(possible.map(({ name }) => name)) || "nothing";
  // What goes aside now is only what the operation had put there, and not worth a line each.
  transaction.remarks.kept.length = 0;
  transaction.remarks.notes.push(
    `${apply ? "Put back" : "To put back"} in ${tilde(folder, context.home)}: ${names}.`,
    ...left.length > 0 ? [`Changed since, and left alone: ${some(left)}.`] : [],
    ...warnings,
  );
}

function whereNow({ claims, registry }: Transaction, { folder, identity, marker }: NonNullable<Operation["files"]>) {
  const places = [folder, claims.sightings.get(marker ?? ""), registry.projects.get(marker ?? "")?.real_path];
  const isIt = (place: string) =>
    lstat(place) && (identityOf(place) === identity || (marker !== undefined && readMarker(place) === marker));
  const found = places.find((place) => place && attempt(() => isIt(place)));
  if (!found) throw new Refused(`The project is no longer at ${folder}. If it was moved, run aht reconcile first.`);
  return found;
}
