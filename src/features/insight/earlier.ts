// What a file held before a session changed it, from the agent's own records.
import { Buffer } from "node:buffer";
import { basename, join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { eventsOf } from "../../agents/shared/conversation.ts";
import type { Event, Replacement } from "../../agents/contract/events.ts";
import { BadInput, Failure, Refused } from "../../base/errors.ts";
import { lstat, stat } from "../../base/files.ts";
import { mask } from "../../base/mask.ts";
import { bytesOf, type Source } from "../../base/source.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { packAll } from "../ledger/catalog.ts";
import { pathToday } from "../ledger/facts.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Changes } from "./changes.ts";
import { applySteps, keepAndChange, shownPath } from "./user_files.ts";

type Edit = Extract<Event, { kind: "edit" }> & { checkpoint?: Source };

/** Null stands for no file. `before` is undefined when the records do not tell. */
export interface Versions {
  before?: Buffer | null;
  now: Buffer | null;
}

const LARGEST_DIFF = 8 << 20, DIFF_TIMEOUT_MS = 2000;

/** Reads a session, and gives a function that has the versions of each file that it edited. */
export async function versionsIn(ledger: Ledger, { session, helpers }: Changes): Promise<(path: string) => Versions> {
  const edits: Edit[] = [];
  for (const one of [session, ...helpers]) {
    const packed = (await packAll([one.listing])).get(one.listing)!;
    if (packed instanceof Error) throw new Failure(`The session ${one.id} could not be read: ${packed.message}`);
    let time = 0;
    for (const event of eventsOf(await one.listing.keeper.reader(), packed)) {
      time = event.time ?? time;
      if (event.kind !== "edit" && event.kind !== "backup") continue;
      const path = pathToday(ledger, one, event.path, event.time);
      if (event.kind === "edit") edits.push({ ...event, time, path });
      else if (event.file === null) edits.push({ ...event, kind: "edit", time, path, before: null });
      else {
        const checkpoint = packed.files.find(({ name }) => name === event.file);
        if (checkpoint) edits.push({ ...event, kind: "edit", time, path, checkpoint });
      }
    }
  }
  const byPath = Map.groupBy(edits.sort((a, b) => a.time! - b.time!), ({ path }) => path);
  return (path) => {
    const now = stat(path)?.isFile ? bytesOf({ path }) : null;
    return { before: earliest(byPath.get(path) ?? [], now), now };
  };
}

/** Starts from the first content on record, or else from today's, and takes back the edits that led to it. */
function earliest(edits: Edit[], now: Buffer | null): Versions["before"] {
  const at = edits.findIndex(({ checkpoint, before }) => checkpoint || before !== undefined), known = edits[at];
  if (known?.checkpoint) return bytesOf(known.checkpoint);
  const preceding = known ? edits.slice(0, at) : edits;
  if (known?.before === null) return preceding.some(({ replacements }) => replacements) ? undefined : null;
  const today = now?.toString(), isText = now && Buffer.from(today!).equals(now);
  let text = known ? likeToday(known.before!, today) : isText && edits.length > 0 ? today : undefined;
  for (const { replacements } of preceding.toReversed()) {
    if (!replacements?.length) return undefined;
    for (const replacement of replacements.toReversed()) text = text === undefined ? text : undo(text, replacement);
  }
  return text === undefined ? undefined : Buffer.from(text);
}

/** Agents record text without its byte order mark and carriage returns, and keep both in the file. */
function likeToday(text: string, today = ""): string {
  const marked = today.startsWith("\uFEFF") ? text.replace(/^\uFEFF?/, "\uFEFF") : text;
  return today.includes("\r\n") && !/(?<!\r)\n/.test(today) ? marked.replace(/\r?\n/g, "\r\n") : marked;
}

/** A passage can be taken back only if it stands in one place. */
function undo(text: string, replacement: Replacement): string | undefined {
  const [old, fresh] = [replacement.old, replacement.new].map((side) => likeToday(side, text.replace("\uFEFF", "")));
  const parts = fresh ? text.split(fresh) : [];
  return parts.length === 2 ? parts.join(old) : undefined;
}

function areSame({ before, now }: Versions): boolean {
  return before && now ? before.equals(now) : before === now;
}

/** A masked unified diff from before to now; empty if they are the same. Otherwise the reason why there is none. */
export function diffOf(name: string, versions: Versions): { diff: string | null; why?: string } {
  const { before, now } = versions, none = (why: string) => ({ diff: null, why });
  if (before === undefined) return none("the agent's records do not show what it held before");
  if (areSame(versions)) return { diff: "" };
  if ([before, now].some((bytes) => bytes?.includes(0))) return none("it is not text");
  const [a, b] = [before, now].map((bytes) => (bytes?.length ?? 0) > LARGEST_DIFF ? undefined : mask(`${bytes ?? ""}`));
  const diff = a === undefined || b === undefined ? undefined : createTwoFilesPatch(
    before ? `a/${name}` : "/dev/null",
    now ? `b/${name}` : "/dev/null",
    a,
    b,
    undefined,
    undefined,
    { context: 3, timeout: DIFF_TIMEOUT_MS },
  );
  if (diff === undefined) return none("it is too large to compare");
  return a === b && before && now ? none("only a masked key differs") : { diff: diff.slice(diff.indexOf("--- ")) };
}

export interface Reverted {
  applied: boolean;
  path: string;
  action: "restore" | "remove" | "none";
  /** Where the file as it was until now is kept. */
  kept_at: string | null;
}

/** Puts one file back as it was before the session. Throws BadInput and Refused. */
export async function revert(
  context: Context,
  { files, project }: Changes,
  versionsOf: (path: string) => Versions,
  { file, apply, outside }: { file: string; apply: boolean; outside: boolean },
): Promise<Reverted> {
  const { spelling } = context.platform;
  const bases = spelling.contains(project, context.cwd) ? [context.cwd, project] : [project, context.cwd];
  const path = bases.map((cwd) => expandPath(file, { home: context.home, env: context.env, cwd }))
    .flatMap((typed) => files.filter(({ path }) => spelling.same(realPath(path), realPath(typed))))[0]?.path;
  if (!path) {
    const names = files.slice(0, 10).map(({ path }) => shownPath(context, project, path));
    throw new BadInput(`This session did not edit ${file}. It edited: ${names.join(", ") || "nothing"}.`);
  }
  if (!outside && !spelling.contains(realPath(project), realPath(path))) {
    throw new Refused(`${realPath(path)} is outside ${project}. Add --all to put it back anyway.`);
  }
  if (!stat(project)) throw new Refused(`${project} is not there. If it was moved, run aht reconcile first.`);
  const versions = versionsOf(path), { before, now } = versions;
  if (before === undefined) throw new Refused(`The agent's records do not show what ${path} held before.`);
  if (!now && lstat(path)) throw new Refused(`${path} is no longer a plain file.`);
  const action = areSame(versions) ? "none" : before ? "restore" : "remove";
  if (!apply || action === "none") return { applied: false, path, action, kept_at: null };
  const backups = (id: string) => join(context.dataFolder, "changes-backups", id);
  const id = await applySteps(
    context,
    (id) => keepAndChange(path, before ? { base64: before.toString("base64") } : undefined, backups(id)),
    { kind: "changes", title: `Revert of ${path}` },
  );
  return { applied: true, path, action, kept_at: now && join(backups(id), basename(path)) };
}
