// Changes what the archive holds, in every snapshot. Only the removal of a credential does this.
import { join } from "node:path";
import type { PackedFile } from "../../agents/contract/bundle.ts";
import { messageOf } from "../../base/errors.ts";
import { discard, list, stat } from "../../base/files.ts";
import type { Source } from "../../base/source.ts";
import type { Context } from "../../projects/context.ts";
import { lockArchive, openForChange, summarise } from "./change.ts";
import { ContentWriter } from "./content/writer.ts";
import { type Entry, openEntry, sessionIdOf, type StoredFile } from "./entries.ts";
import { backupFolder, inArchive } from "./layout.ts";
import { disconnectedFolders, formerFolders, isConnected } from "./location.ts";
import { freeUnused } from "./prune.ts";
import { Archive } from "./snapshots.ts";

export interface Rewriter {
  /** Gives the path of a changed copy of a file, which lasts until the next call, or nothing if it stays as it is. */
  file(file: PackedFile, label: string): string | undefined;
  /** Changes the JSON of what a snapshot itself says of an item, such as its title. */
  detail(json: string): string;
}

export interface Rewritten {
  /** The versions of files, and the snapshots, with something to change. */
  files: number;
  /** What could not be looked through, a sentence each. */
  failed: string[];
}

type Replacements = Map<string, Pick<StoredFile, "chunks" | "size">>;

const contentKey = ({ chunks }: StoredFile): string => chunks.join();

/** Each version of each file once. */
function* versions(archive: Archive): Generator<{ entry: Entry; kept: StoredFile; file: PackedFile }> {
  const seen = new Set<string>();
  for (const entry of archive.snapshots().flatMap(({ entries }) => entries)) {
    for (const [i, file] of openEntry(archive.content, entry).files.entries()) {
      const kept = entry.files[i];
      if (seen.has(contentKey(kept))) continue;
      seen.add(contentKey(kept));
      // All that is stored, though a reader may be meant to stop earlier.
      yield { entry, kept, file: { ...file, limit: undefined } };
    }
  }
}

export function archivedSources(context: Context): Iterable<Source> {
  return versions(new Archive(context)).map(({ file }) => file);
}

/** With `apply`, changed files are stored anew, and their old bytes are freed once every snapshot names the new ones. */
export async function rewriteArchive(context: Context, apply: boolean, rewriter: Rewriter): Promise<Rewritten> {
  if (
    !isConnected(context, backupFolder(context)) || !stat(inArchive(context)) && formerFolders(context).length === 0
  ) {
    return { files: 0, failed: formerFolderNotes(context) };
  }
  using _lock = apply ? await lockArchive(context) : undefined;
  const archive = apply ? openForChange(context) : new Archive(context);
  const failed: string[] = [];
  const { replacements, oldChunks } = await storeChangedFiles(archive, apply, rewriter, failed);
  let details = 0;
  for (const snapshot of archive.snapshots()) {
    const items = snapshot.entries.map(({ item }) => withDetail(item, rewriter));
    const hasNewDetail = items.some((item, i) => item !== snapshot.entries[i].item);
    const hasNewFiles = snapshot.entries.some(({ files }) => files.some((file) => replacements.has(contentKey(file))));
    if (hasNewDetail) details++;
    if (!apply || !(hasNewDetail || hasNewFiles)) continue;
    const entries = snapshot.entries.map((entry, i) => ({
      ...entry,
      item: items[i],
      files: entry.files.map((file) => ({ ...file, ...replacements.get(contentKey(file)) })),
    }));
    await archive.write([{ ...snapshot, entries }]);
  }
  if (apply) {
    // Also with nothing to change: a snapshot that was thinned out may have left such bytes behind.
    await freeUnused(archive, { thorough: true, unwanted: oldChunks });
    discard(join(backupFolder(context), ".incoming"));
    summarise(context, archive);
    failed.push(...formerFolderNotes(context));
  }
  if (list(archive.damagedFolder).length > 0) {
    failed.push(
      `The damaged files in ${archive.damagedFolder} cannot be looked through. Delete them, and run this again.`,
    );
  }
  return { files: replacements.size + details, failed };
}

async function storeChangedFiles(
  archive: Archive,
  apply: boolean,
  rewriter: Rewriter,
  failed: string[],
): Promise<{ replacements: Replacements; oldChunks: Set<string> }> {
  const replacements: Replacements = new Map();
  const oldChunks = new Set<string>();
  using writer = new ContentWriter(archive.content);
  for (const { entry, kept, file } of versions(archive)) {
    const label = `${entry.agent} ${sessionIdOf(entry) ?? entry.item.folder} in the archive/${file.name}`;
    try {
      const path = rewriter.file(file, label);
      if (path === undefined) continue;
      const { size } = Deno.statSync(path);
      replacements.set(contentKey(kept), { size, chunks: apply ? writer.add({ path, size }) : [] });
      for (const [hash] of kept.chunks) oldChunks.add(hash);
    } catch (error) {
      failed.push(`The copy ${label} was passed over: ${messageOf(error)}`);
    }
  }
  await writer.finish();
  return { replacements, oldChunks };
}

function withDetail(item: Entry["item"], rewriter: Rewriter): Entry["item"] {
  const json = JSON.stringify(item.detail ?? null);
  const changed = rewriter.detail(json);
  return changed === json ? item : { ...item, detail: JSON.parse(changed) };
}

function formerFolderNotes(context: Context): string[] {
  const paths = new Set([...disconnectedFolders(context), ...formerFolders(context).map(({ path }) => path)]);
  return [...paths].map((path) =>
    `The backups in ${path} were not changed. Run aht backup once every disk is connected, then this again.`
  );
}
