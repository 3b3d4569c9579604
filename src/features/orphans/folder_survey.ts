import { basename, dirname, join } from "node:path";
import { isRepository } from "../../agents/shared/checkouts.ts";
import { attempt } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import { textOf } from "../../base/source.ts";
import { traitsOf } from "../../projects/git.ts";

/** `within` is the checkout that a folder lies in. Only checkouts have the last three. */
type Trait = "name" | "word" | "within" | "remote" | "commit" | "branch";

/** The folders that have one relative path. */
interface Holders {
  folders: string[];
  below?: Map<string, Holders>;
}

const BYTES_READ = 256 << 10;
const SPARE_COPY = /\b(backup|bak|copy)\b/i;
const COMMON_BRANCHES = ["main", "master", "develop", "dev", "trunk", "HEAD"];

/** Tells which of some folders have a name, a file, a line or a commit. It reads nothing twice. */
export class FolderSurvey {
  readonly folders: string[];
  private readonly everywhere: Holders;
  private readonly words = new Map<string, string[]>();
  private readonly checkouts = new Map<string, string | undefined>();
  private readonly byTrait = new Map<`${Trait} ${string}`, Set<string>>();
  /** For a relative path and a line, the folders whose file has it. */
  private readonly byLine = new Map<string, Map<string, string[]>>();

  /** `listings` are folders' entries that the caller has already read, as `walkFolders` gives them. */
  constructor(folders: readonly string[], private readonly listings = new Map<string, Deno.DirEntry[]>()) {
    this.folders = [...new Set(folders)];
    this.everywhere = { folders: this.folders };
    for (const folder of this.folders) {
      const words = SPARE_COPY.test(leafOf(folder)) ? [] : wordsOf(folder);
      const checkout = this.checkoutOf(folder);
      this.words.set(folder, words);
      this.note(folder, "name", [leafOf(folder).toLowerCase()]);
      this.note(folder, "word", words);
      if (checkout) this.note(folder, "within", [checkout]);
    }
    for (const checkout of new Set(this.folders.flatMap((folder) => this.checkoutOf(folder) ?? []))) {
      const { remotes, commits, branches } = traitsOf(checkout);
      this.note(checkout, "remote", remotes);
      this.note(checkout, "commit", commits);
      this.note(checkout, "branch", branches.filter((name) => !COMMON_BRANCHES.includes(name)));
    }
  }

  having(trait: Trait, value: string): Set<string> {
    return this.byTrait.get(`${trait} ${value}`) ?? new Set();
  }

  /** None for a folder that is named as a spare copy. */
  wordsInName(folder: string): string[] {
    return this.words.get(folder)!;
  }

  /** One listing for each folder on the way answers for every file and every orphan. */
  withFile(file: string): string[] {
    let holders: Holders | undefined = this.everywhere;
    let above = "";
    for (const name of file.split("/")) {
      holders.below ??= this.holdersBelow(holders.folders, above);
      holders = holders.below.get(name.normalize());
      if (!holders) return [];
      above = join(above, name);
    }
    return holders.folders;
  }

  /** Looks for these lines in each folder's file of this relative path. */
  seekLines(file: string, lines: readonly string[]): void {
    const known = this.byLine.get(file) ?? new Map<string, string[]>();
    const sought = new Set(lines.filter((line) => !known.has(line)));
    if (sought.size === 0) return;
    this.byLine.set(file, known);
    for (const line of sought) known.set(line, []);
    for (const folder of this.withFile(file)) {
      const present = trimmedLinesOf(join(folder, file)).filter((line) => sought.has(line));
      for (const line of new Set(present)) known.get(line)!.push(folder);
    }
  }

  /** Only for a line that has been sought. */
  withLine(file: string, line: string): string[] {
    return this.byLine.get(file)!.get(line)!;
  }

  checkoutOf(folder: string): string | undefined {
    if (!this.checkouts.has(folder)) this.checkouts.set(folder, this.findCheckout(folder));
    return this.checkouts.get(folder);
  }

  private findCheckout(folder: string): string | undefined {
    const isCheckout = this.listings.get(folder)?.some(({ name }) => name === ".git") ?? isRepository(folder);
    if (isCheckout) return folder;
    return dirname(folder) === folder ? undefined : this.checkoutOf(dirname(folder));
  }

  private note(folder: string, trait: Trait, values: readonly string[]): void {
    for (const value of values) this.byTrait.set(`${trait} ${value}`, this.having(trait, value).add(folder));
  }

  /** For each name in the subfolder `above` of these folders, those that have it. */
  private holdersBelow(folders: readonly string[], above: string): Map<string, Holders> {
    const below = new Map<string, Holders>();
    for (const folder of folders) {
      for (const entry of this.entriesOf(join(folder, above))) {
        const name = entry.name.normalize();
        if (!below.has(name)) below.set(name, { folders: [] });
        below.get(name)!.folders.push(folder);
      }
    }
    return below;
  }

  private entriesOf(folder: string): Deno.DirEntry[] {
    if (!this.listings.has(folder)) this.listings.set(folder, attempt(() => list(folder)) ?? []);
    return this.listings.get(folder)!;
  }
}

function trimmedLinesOf(path: string): string[] {
  const text = attempt(() => stat(path)?.isFile && textOf({ path, limit: BYTES_READ }));
  return text ? text.split("\n").map((line) => line.trim()) : [];
}

/** The last component of a path of any system. */
export function leafOf(path: string): string {
  return basename(path.replaceAll("\\", "/"));
}

export function wordsOf(folder: string): string[] {
  const spaced = leafOf(folder).replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return [...new Set(spaced.match(/[\p{L}\p{N}]{2,}/gu))];
}
