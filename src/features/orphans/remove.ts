import { join } from "node:path";
import { mayWrite, moverOf, readOnlyReason } from "../../agents/shared/abilities.ts";
import { create, inside } from "../../agents/contract/bundle.ts";
import { messageOf, Refused } from "../../base/errors.ts";
import { list, lstat } from "../../base/files.ts";
import type { Step } from "../../plan/steps.ts";
import { moveToTrash } from "../../platform/trash.ts";
import type { Context } from "../../projects/context.ts";
import { OpenSessions } from "../../projects/open_sessions.ts";
import { asHistory } from "../../projects/stores.ts";
import { transact, type Transaction } from "../../projects/transaction.ts";
import { findNamed, findOrphans, type Found, type Orphan, surveyClosely } from "./find.ts";
import { leafOf } from "./folder_survey.ts";

export interface Removed {
  applied: boolean;
  removed: Orphan;
  /** The name of the folder in the Trash. */
  trashed?: string;
  /** Where it is instead, if the Trash did not take it. */
  kept_at?: string;
  failed: boolean;
  notes: string[];
}

const FORMAT = 1;

/** Takes the history of one folder that is gone out of every store, and puts it in the Trash as one folder. */
export function removeHistory(context: Context, name: string, apply: boolean): Promise<Removed> {
  return transact(context, { apply }, async (transaction) => {
    const surveys = await surveyClosely(context, transaction);
    const { orig_path: path, orig_exists } = findNamed(context, transaction, surveys, name).orphan;
    const found = findOrphans(context, transaction, surveys).find(({ orphan }) => orphan.orig_path === path);
    if (!found || orig_exists) {
      const why = orig_exists ? "the folder exists" : "its project has moved, or is on a disk that is not mounted";
      throw new Refused(`The history of ${path} is not orphaned: ${why}. Nothing was changed.`);
    }
    for (const [survey, held] of Map.groupBy(found.held, ({ survey }) => survey)) {
      if (!mayWrite(survey.agent, "remove", context.settings)) {
        throw new Refused(`${readOnlyReason(survey.agent)}. Nothing was changed.`);
      }
      const app = await survey.heldBy(held.map(({ item }) => item));
      if (app) throw new Refused(`${app} has the history of ${path} in use. Quit ${app} first. Nothing was changed.`);
      const open = new OpenSessions(await survey.live(), context.platform.spelling);
      if (held.some(({ item }) => open.has("id" in item ? item.id : undefined, path))) {
        throw new Refused(`A ${survey.agent.label} session of ${path} is open. End it first. Nothing was changed.`);
      }
    }
    const result = { applied: apply, removed: found.orphan, failed: false, notes: transaction.remarks.notes };
    if (!apply) return result;

    transaction.describe({ kind: "tidy", title: `Move the history of ${path} to the Trash` });
    const label = `History of ${leafOf(path).replace(/[^\p{L}\p{N} ._-]/gu, "-").slice(0, 50)} ${transaction.id}`;
    const folder = join(context.dataFolder, "kept", transaction.id, label);
    const failures = await gather(transaction, found, folder);
    transaction.note(...failures);
    try {
      // A step that is still to be finished needs its folder.
      if (failures.length === 0) return await moveToTrash(context, folder).then(() => ({ ...result, trashed: label }));
    } catch (error) {
      transaction.note(`It could not be put in the Trash: ${messageOf(error)}`);
    }
    return { ...result, failed: true, kept_at: lstat(folder) && join(folder, "..") };
  });
}

/** Collects the history in one folder, and gives the reasons why any of it could not be. */
async function gather(transaction: Transaction, { orphan, held }: Found, folder: string): Promise<string[]> {
  const failures: string[] = [];
  const { home, platform: { spelling } } = transaction.context;
  const perform = async (steps: Step[]) => {
    const result = await transaction.apply(() => ({ steps }));
    if (result.status !== "done") failures.push(result.reason);
    return result.status === "done";
  };
  // What an earlier operation set aside while it was being finished is not this history's.
  const earlier = transaction.remarks.kept.length;
  const stores = [...Map.groupBy(held, ({ survey }) => survey)];
  for (const [n, [{ agent, reader, store, history }, holdings]] of stores.entries()) {
    const chosen = asHistory(holdings.map(({ item }) => item));
    const bundle = await reader.pack(store, history, chosen);
    // Rows of a database and lines of a shared file have no file that could be set aside.
    const rows = [...bundle.sessions, ...bundle.folders].flatMap((item) =>
      item.files.filter(({ bytes, scratch }) => bytes || scratch).map((file) =>
        create(inside(folder, "records", `${agent.name}-${n + 1}`, "id" in item ? item.id : item.kind, file.name), file)
      )
    );
    if (!await perform(rows)) continue;
    const mover = await moverOf(agent);
    for (const result of (await transaction.run(await mover.remove(store, history, chosen))).values()) {
      if (result.status !== "done") failures.push(`${agent.label}: ${result.reason}`);
    }
  }
  const files = transaction.remarks.kept.slice(earlier).map(({ path, keptAt }) => {
    const inHome = spelling.contains(home, path);
    const rest = inHome ? spelling.rebase(path, home, "/") : path;
    return { path, keptAt, name: [inHome ? "home" : "elsewhere", ...rest.split(/[\\/:]/).filter(Boolean)].join("/") };
  });
  const contents = {
    version: FORMAT,
    folder: orphan.orig_path,
    files: files.map(({ name, path }) => ({ name, path })),
  };
  await perform([
    { do: "create", path: join(folder, "contents.json"), content: { text: `${JSON.stringify(contents, null, 2)}\n` } },
    ...files.map(({ keptAt, name }): Step => ({ do: "move", from: keptAt, to: join(folder, name) })),
  ]);
  const kept = join(folder, "..");
  await perform(list(kept).map(({ name }): Step => ({ do: "prune", path: join(kept, name) })));
  return [...new Set(failures)];
}
