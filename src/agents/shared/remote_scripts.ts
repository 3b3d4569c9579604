import { shellWord } from "../../base/text.ts";

/** How much of a transcript is searched for the folder that it began in. */
const HEAD_BYTES = 1 << 20;

/** A command that succeeds if its input names a folder, or one below it, in JSON. */
export function namesFolder(folder: string): string {
  const opening = JSON.stringify(folder).slice(0, -1);
  return `grep -qF -e ${shellWord(`${opening}"`)} -e ${shellWord(`${opening}/`)}`;
}

/**
 * Runs `body` with each `$bucket` of a store that files folders under their path with the separators replaced. Of the
 * buckets whose name only starts like the folder's, some are its subfolders' and some unrelated, so their
 * transcripts decide.
 */
export function forBuckets(key: string, folder: string, transcripts: string, body: string, prefix = key): string {
  return `for bucket in "$root"/${shellWord(prefix)}*; do
  ours=; [ "$bucket" = "$root"/${shellWord(key)} ] && ours=1
  for file in "$bucket"/${transcripts}; do
    [ -n "$ours" ] && break
    [ -f "$file" ] && { head -c ${HEAD_BYTES} "$file"; tail -c 65536 "$file"; } 2>/dev/null | ${
    namesFolder(folder)
  } && ours=1
  done
  if [ -n "$ours" ]; then
    ${body}
  fi
done`;
}
