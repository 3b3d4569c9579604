import type { PackedSession } from "../../agents/contract/bundle.ts";
import { compareVersions, turnsOf } from "../../agents/shared/conversation.ts";
import { agentNamed } from "../../agents/mod.ts";
import { attempt } from "../../base/errors.ts";
import { stringLiterals } from "../../base/json.ts";
import { detached, lines } from "../../base/lines.ts";
import { looksAbsolute } from "../../base/spelling.ts";
import type { ContentStore } from "./content/store.ts";
import { type Entry, openEntry, type StoredFile } from "./entries.ts";

/** The files of `old` that `later` does not simply continue. No content is read. */
export function rewrittenFiles(old: Entry, later: Entry): StoredFile[] {
  const byName = new Map(later.files.map((file) => [file.name, file.chunks]));
  return old.files.filter(({ name, chunks }) => !chunks.every(([hash], i) => byName.get(name)?.[i]?.[0] === hash));
}

/** Whether a later version has every turn of an old one; for folder state, every file and prompt. In doubt it has not. */
export async function covers(content: ContentStore, later: Entry, old: Entry): Promise<boolean> {
  if (!("id" in old.item)) {
    const names = new Set(later.files.map(({ name }) => name));
    if (!old.files.every(({ name }) => names.has(name))) return false;
    // Memory is meant to be edited. A list of prompts only grows, unless something has cleared it.
    if (old.item.kind !== "prompt history" || rewrittenFiles(old, later).length === 0) return true;
    return attempt(() => textsOf(content, old).isSubsetOf(textsOf(content, later))) ?? false;
  }
  const rewritten = rewrittenFiles(old, later).filter(({ role }) => role !== "data");
  if (rewritten.length === 0) return true;
  const reader = await agentNamed(old.agent)?.reader(),
    open = (entry: Entry) => openEntry(content, entry) as PackedSession;
  return attempt(() => {
    // An index row changes with every turn. That alone is no reason to read a transcript that has only grown.
    const onlyBookkeeping = old.files.some(({ role }) => role === "log") &&
      rewritten.every(({ role }) => role === "record") &&
      turnsOf(reader!, open({ ...old, files: rewritten })).take(1).toArray().length === 0;
    return onlyBookkeeping || /same|ahead/.test(compareVersions(reader!, open(later), open(old)));
  }) ?? false;
}

/** The strings in an entry's JSON files, but for paths, which a relink changes. */
function textsOf(content: ContentStore, entry: Entry): Set<string> {
  const literals = openEntry(content, entry).files.values().flatMap((file) => lines(file))
    .flatMap(({ raw }) => stringLiterals(raw));
  return new Set(literals.map(({ source }) => detached(source)).filter((source) => !looksAbsolute(source.slice(1))));
}
