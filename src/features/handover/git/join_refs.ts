// Which refs a repository takes from its copy. No ref is removed, and every commit that had a ref keeps one.
import { branchOf, headOf, type RefTable, STASH } from "./refs.ts";

export interface RefSides {
  /** What the other machine had when the two last agreed. */
  base: RefTable;
  source: RefTable;
  target: RefTable;
}

export interface JoinOptions {
  /** For a send: the target has no work of its own, and its files become the source's, so its checkout must too. */
  sending: boolean;
  /** What to call the source, in the names of refs too. */
  sourceName: string;
  /** The target has staged what the source never had, so its checkout stays. */
  isStaged: boolean;
  /** Branches that must stay, since a worktree's files and index would not follow. */
  held: ReadonlySet<string>;
  /** A commit that two have in common: the latest, if the source knows both. */
  commonOf(old: string, fresh: string): string | undefined;
}

export interface JoinedRefs {
  updates: RefTable;
  /** The target's `HEAD` ends up as the source's is. */
  followsCheckout: boolean;
  /** The source was started afresh: it shares no history with what it was. */
  isUnrelated: boolean;
  notes: string[];
}

/** The pairs of commits that `commonOf` will be asked about. */
export function questionsAbout({ base, source, target }: RefSides): [string, string][] {
  const pairs = Object.keys(source).filter((ref) => ref.startsWith("refs/")).map((ref) => [target[ref], source[ref]]);
  return [...pairs, [headOf(target), headOf(source)], [headOf(base), headOf(source)]]
    .filter((pair): pair is [string, string] => pair[0] !== pair[1] && pair.every((one) => /^\w+$/.test(one ?? "")));
}

export function joinRefs(sides: RefSides, options: JoinOptions): JoinedRefs {
  return new RefJoin(sides, options).run();
}

const shortName = (ref: string): string => ref.replace(/^refs\/((heads|tags)\/)?/, "");

class RefJoin {
  private readonly updates: RefTable = {};
  private readonly notes: string[] = [];
  /** The target's refs with the updates so far. */
  private readonly outcome: RefTable;
  private readonly replaced: [ref: string, commit: string][] = [];

  constructor(private readonly sides: RefSides, private readonly options: JoinOptions) {
    this.outcome = { ...sides.target };
  }

  run(): JoinedRefs {
    const { base, source, target } = this.sides;
    const { sending, sourceName, commonOf, isStaged, held } = this.options;
    const [was, theirs] = [headOf(base), headOf(source)];
    const keptBranch = source[branchOf(base)] === was && branchOf(base) !== "HEAD";
    const isUnrelated = !sending && was !== undefined && !keptBranch && !(theirs && commonOf(was, theirs));
    const isAt = (table: RefTable) => target.HEAD === table.HEAD && headOf(target) === headOf(table);
    const checkoutMayMove = !isStaged && (sending || isAt(source) || (isAt(base) && !isUnrelated));

    for (const ref of Object.keys(source)) {
      if (ref !== "HEAD") this.joinRef(ref, !held.has(ref) && (checkoutMayMove || ref !== branchOf(target)));
    }
    const isDetached = branchOf(source) === "HEAD";
    const followsCheckout = checkoutMayMove && (isDetached || this.outcome[branchOf(source)] === theirs);
    if (followsCheckout) this.followHead();
    else if (isDetached && theirs && theirs !== was && theirs !== headOf(target)) this.keepTheirs("HEAD", theirs);
    for (const [ref, commit] of this.replaced) this.keepReplaced(ref, commit);
    if (isUnrelated) this.notes.push(`The history on ${sourceName} was started afresh. The checkout here stays.`);
    if (isStaged && !isAt(source)) this.notes.push("Changes have been staged here, so the checkout here stays.");
    this.noteDropped();
    return { updates: this.updates, followsCheckout, isUnrelated, notes: this.notes };
  }

  private joinRef(ref: string, mayMove: boolean): void {
    const { sending, commonOf } = this.options;
    const [was, theirs, ours] = [this.sides.base[ref], this.sides.source[ref], this.sides.target[ref]];
    if (theirs === ours || (theirs === was && !sending)) return;
    if (ref.startsWith(STASH)) return ours === undefined ? this.set(ref, theirs) : undefined;
    if (ours === undefined && mayMove && this.isFree(ref)) return this.set(ref, theirs);
    if (theirs.startsWith("ref: ") || ours?.startsWith("ref: ")) return;
    const common = ours && commonOf(ours, theirs);
    const isTag = ref.startsWith("refs/tags/");
    if (ours && common === ours && mayMove && !isTag) return this.set(ref, theirs);
    const isRewritten = sending || (ours === was && common !== undefined && !isTag);
    if (ours && isRewritten && mayMove) {
      this.replaced.push([ref, ours]);
      return this.set(ref, theirs);
    }
    // The next fetch sets a remote's branch right.
    if (common !== theirs && !ref.startsWith("refs/remotes/")) this.keepTheirs(ref, theirs);
  }

  private followHead(): void {
    const { source, target } = this.sides;
    if (!source.HEAD || source.HEAD === target.HEAD) return;
    this.set("HEAD", source.HEAD);
    const [ours, theirs] = [headOf(target), headOf(source)];
    if (!ours || branchOf(target) !== "HEAD") return;
    if (!theirs || this.options.commonOf(ours, theirs) !== ours) this.replaced.push(["HEAD", ours]);
  }

  /** The source's commit cannot take the ref's place, so it gets a ref of its own. */
  private keepTheirs(ref: string, commit: string): void {
    const { sourceName } = this.options;
    const name = this.setBeside(ref, `from-${sourceName}`, commit);
    const isCheckedOut = ref === branchOf(this.sides.source);
    const movedHere = this.sides.target[ref] !== this.sides.base[ref];
    this.notes.push(
      `${shortName(ref)} ${
        movedHere ? "moved on both sides" : "stays where it is"
      }. The commits from ${sourceName} are on ${name}` +
        (isCheckedOut ? ", and their changes to files show as uncommitted." : "."),
    );
  }

  /** A mirror meets every amend and rebase, and branches for all of those would bury the real ones. */
  private keepReplaced(ref: string, commit: string): void {
    const { sending, sourceName } = this.options;
    if (Object.values(this.outcome).includes(commit)) return;
    if (sending || ref.startsWith("refs/remotes/")) return this.set(`refs/aht/replaced/${commit}`, commit);
    const name = this.setBeside(ref, `before-${sourceName}`, commit);
    this.notes.push(`${shortName(ref)} was rewritten on ${sourceName}. Its earlier commits are on ${name}.`);
  }

  private noteDropped(): void {
    const { base, source, target } = this.sides;
    if (this.options.sending) return;
    const dropped = Object.keys(base).filter((ref) => ref in target && !(ref in source))
      .filter((ref) => /^(refs\/(heads|tags)\/|stash )/.test(ref))
      .map((ref) => ref.startsWith(STASH) ? `the stash "${target[ref]}"` : shortName(ref));
    if (dropped.length > 0) {
      this.notes.push(`Gone on ${this.options.sourceName}, and kept here: ${dropped.join(", ")}.`);
    }
  }

  /** Gives a commit a free name next to a ref's, and returns that name. */
  private setBeside(ref: string, suffix: string, commit: string): string {
    const folder = ref.startsWith("refs/tags/") ? "refs/tags/" : "refs/heads/";
    const stem = `${shortName(ref).replaceAll("/", "-")}-${suffix.replace(/\W/g, "-")}`;
    const fits = (other: string) =>
      (this.outcome[other] ?? this.sides.source[other] ?? commit) === commit && this.isFree(other);
    let name = stem;
    for (let n = 2; !fits(folder + name); n++) name = `${stem}-${n}`;
    this.set(folder + name, commit);
    return name;
  }

  /** Git cannot have both `a` and `a/b`. */
  private isFree(ref: string): boolean {
    return !Object.keys(this.outcome).some((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`));
  }

  private set(ref: string, value: string): void {
    if (this.outcome[ref] !== value) this.updates[ref] = this.outcome[ref] = value;
  }
}
