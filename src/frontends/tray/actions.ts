// Work goes to aht's own commands in processes of their own, so the menu stays quick and does just what they do.
import { join } from "node:path";
import { Failure } from "../../base/errors.ts";
import { writeAtomic } from "../../base/files.ts";
import { asList, type Foreign, parseObject } from "../../base/json.ts";
import { type Ran, run } from "../../base/programs.ts";
import { startDetached } from "../../platform/detached.ts";
import { count, tilde } from "../../base/text.ts";
import type { MenuAction } from "../../features/desktop/menu.ts";
import { trayFiles } from "../../features/desktop/tray_control.ts";
import { runInBackground } from "../../features/setup/background.ts";
import { desktopEntries } from "../../platform/desktop_entries.ts";
import { dialogProgram } from "../../platform/dialogs.ts";
import type { Context } from "../../projects/context.ts";
import { successor } from "../../daemon/watcher.ts";

const MOST_NAMED = 10;

const aht = (context: Context, ...words: string[]): Promise<Ran> =>
  run(successor(context, ...words), { env: context.env, cwd: context.home });

/** A command's data. Throws Failure with its error. */
export async function dataOf(context: Context, [name, ...words]: string[]): Promise<Foreign> {
  const { ok, stdout, stderr } = await aht(context, name, "--json", ...words), data = parseObject(stdout);
  if (!ok) throw new Failure(data?.error ?? (stderr.trim() || `Not all went well. aht ${name} tells more.`));
  return data;
}

function openPath(context: Context, path: string): void {
  startDetached([desktopEntries(context).opener, path], { env: context.env, cwd: context.home });
}

async function findMoved(context: Context): Promise<string> {
  const data = await dataOf(context, ["reconcile", "--notify"]), size = (name: string) => asList(data[name]).length;
  const left = size("moves") + size("copies") - size("applied_moves") - size("applied_copies");
  return [
    size("applied_moves") && `Relinked ${count(size("applied_moves"), "folder")}.`,
    size("applied_copies") && `Took care of ${count(size("applied_copies"), "copy", "copies")}.`,
    left > 0 && `Left ${count(left, "moved or copied folder")} alone.`,
    size("missing") && `Could not find ${count(size("missing"), "folder")}.`,
  ].filter(Boolean).join(" ") || "Every tracked folder is where its history is.";
}

async function adopt(context: Context): Promise<string | undefined> {
  const paths: string[] = asList((await dataOf(context, ["adopt"])).planned).map(({ real }) => real);
  if (paths.length === 0) return "No new folder with agent history was found.";
  const details = paths.slice(0, MOST_NAMED).map((path) => tilde(path, context.home));
  if (paths.length > MOST_NAMED) details.push(`and ${paths.length - MOST_NAMED} more`);
  const title = `Track ${count(paths.length, "folder")} with agent history?`;
  if (await context.ask({ title, details, yes: "Track", no: "Cancel" })) {
    return `Now tracking ${count((await dataOf(context, ["adopt", "--apply"])).planned.length, "more folder")}.`;
  }
  if (!dialogProgram(context)) throw new Failure("No question can be shown here. Run aht adopt in a terminal.");
}

async function diagnose(context: Context): Promise<void> {
  const path = join(trayFiles(context).folder, "diagnostics.txt"), parts = [];
  for (const name of ["version", "status", "doctor", "logs"]) {
    const { stdout, stderr } = await aht(context, name);
    parts.push(`$ aht ${name}\n${stdout}${stderr}`);
  }
  writeAtomic(path, parts.join("\n"), { durable: false });
  openPath(context, path);
}

/** Does what was clicked, and gives what the user should be told of it. Throws Failure. */
export async function perform(context: Context, action: MenuAction): Promise<string | void> {
  switch (action.do) {
    case "start":
      return runInBackground(context, successor(context, ...action.words));
    case "run":
      return void await dataOf(context, action.words);
    case "open":
      return openPath(context, action.path);
    case "find-moved":
      return await findMoved(context);
    case "adopt":
      return await adopt(context);
    case "diagnose":
      return await diagnose(context);
  }
}
