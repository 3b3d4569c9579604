import { gitDirsOf, isGitNoise } from "./git_dirs.ts";
import { type Action, type Conflict, type MergeOptions, planMerge, type Sides } from "./merge.ts";
import type { Refs } from "../record.ts";
import { sameContent, type Tree } from "./tree.ts";

export interface Merge {
  actions: Action[];
  conflicts: Conflict[];
  /** What the user must know about repositories that changed on both sides. */
  notes: string[];
}

type RefTable = Refs[string];

/** Content-addressed, so the two sides cannot disagree on one. */
const OBJECT = /^(objects\/([0-9a-f]{2}\/|pack\/(pack|loose)-)|lfs\/objects\/)/;
/** What is checked out, and any merge or rebase that is under way. */
const CHECKOUT = /^(index|sharedindex\.\w+|[A-Z_]+|logs\/HEAD|(rebase-merge|rebase-apply|sequencer)(\/.*)?)$/;

/** Merges a folder. Files of a repository that changed on both sides cannot be mixed freely, so it has its own rules. */
export function planFolderMerge(
  sides: Sides,
  refs: Record<keyof Sides, Refs>,
  options: MergeOptions & { remote: string },
): Merge {
  const { base, here, there } = sides, dirs = gitDirsOf(there).filter((dir) => here.has(`${dir}/HEAD`));
  const groups = Map.groupBy(
    new Set([...here.keys(), ...there.keys()]),
    (name) => dirs.find((dir) => name.startsWith(`${dir}/`)),
  );
  const merge: Merge = { ...planMerge(sides, groups.get(undefined) ?? [], options), notes: [] };
  for (const dir of dirs) {
    const names = groups.get(dir)!;
    const changed = (side: Tree) =>
      names.some((name) =>
        !isGitNoise(name) && (side.get(name) ?? base.get(name))?.kind !== "folder" &&
        !sameContent(side.get(name), base.get(name))
      );
    if (!changed(there) || !changed(here)) {
      merge.actions = merge.actions.concat(
        planMerge(sides, names, { ...options, prefer: changed(there) ? "there" : "here" }).actions,
      );
    } else {
      const tables = { base: refs.base[dir] ?? {}, here: refs.here[dir] ?? {}, there: refs.there[dir] ?? {} };
      joinRepositories(merge, sides, dir, names, tables, options.remote);
    }
  }
  return merge;
}

/** Keeps every object and every ref of both sides. Nothing is removed, so a repack on either side does no harm. */
function joinRepositories(
  { actions, notes }: Merge,
  sides: Sides,
  dir: string,
  names: string[],
  refs: Record<keyof Sides, RefTable>,
  remote: string,
): void {
  const { base, here, there } = sides, inner = (name: string) => name.slice(dir.length + 1);
  const headOf = (table: RefTable) => `${table.HEAD} ${table[table.HEAD?.slice("ref: ".length)]}`;
  const [headWas, headHere, headThere] = [refs.base, refs.here, refs.there].map(headOf);
  // Refs in the reftable format are not read, so those here stay as they are.
  const unreadable = there.has(`${dir}/reftable`) || here.has(`${dir}/reftable`);
  const followsCheckout = !unreadable && (headHere === headWas || headHere === headThere);
  const take = (name: string, to = name) => actions.push({ do: "take", name, to, mode: there.get(name)!.mode });

  const checkout = names.filter((name) => followsCheckout && CHECKOUT.test(inner(name)));
  const prefer = headThere === headWas ? "here" : "there";
  actions.push(...planMerge(sides, checkout, { prefer, label: remote }).actions);
  for (const name of names.filter((name) => there.get(name)?.kind === "file")) {
    const theirs = there.get(name), rest = inner(name);
    if (OBJECT.test(rest)) {
      if (!here.has(name)) take(name);
    } else if (sameContent(theirs, here.get(name)) || sameContent(theirs, base.get(name))) continue;
    else if (/^(objects\/|refs\/|logs\/refs\/|packed-refs$)|\.lock$/.test(rest)) continue;
    else if (CHECKOUT.test(rest) || rest.startsWith("reftable/")) {
      if (!checkout.includes(name)) actions.push({ do: "keep", name });
    } else if (sameContent(here.get(name), base.get(name))) take(name);
    else actions.push({ do: "keep", name });
  }
  if (unreadable) {
    notes.push(
      `${dir} changed on both sides and uses reftable. All commits are here: git fsck --lost-found lists them.`,
    );
    return;
  }

  const taken = new Map(Object.entries(refs.here));
  const isFree = (ref: string) =>
    !taken.keys().some((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`));
  const write = (ref: string, from: string) => {
    taken.set(ref, refs.there[from]);
    actions.push({ do: "write", name: `${dir}/${ref}`, text: `${refs.there[from]}\n` });
    // A log holds the older stash entries, and commits that were amended away.
    if (there.get(`${dir}/logs/${from}`)?.kind === "file") take(`${dir}/logs/${from}`, `${dir}/logs/${ref}`);
  };
  for (const [ref, theirs] of Object.entries(refs.there)) {
    const ours = refs.here[ref], was = refs.base[ref];
    if (theirs === ours || theirs === was || (ref === "HEAD" && (followsCheckout || theirs.startsWith("ref:")))) {
      continue;
    }
    const checkedOut = ref === "HEAD" || (!followsCheckout && refs.here.HEAD === `ref: ${ref}`);
    if (!checkedOut && (ours === was || ours === undefined) && isFree(ref)) {
      write(ref, ref);
    } else if (!ref.startsWith("refs/remotes/")) {
      const kind = ref.startsWith("refs/tags/") ? "tags" : "heads";
      const stem = `${ref.replace(/^refs\/((heads|tags)\/)?/, "").replaceAll("/", "-")}-from-${
        remote.replace(/\W/g, "-")
      }`;
      let name = stem;
      const fits = (ref: string) => (taken.get(ref) ?? theirs) === theirs && isFree(ref);
      for (let n = 2; !fits(`refs/${kind}/${name}`); n++) name = `${stem}-${n}`;
      write(`refs/${kind}/${name}`, ref);
      notes.push(
        `${
          ref.replace(/^refs\/(heads\/)?/, "")
        } moved on both sides in ${dir}. The commits from ${remote} are on ${name}` +
          (checkedOut ? ", and their changes to files show as uncommitted." : "."),
      );
    }
  }
}
