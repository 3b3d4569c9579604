// Changes to the user's own files.
import { basename, join, relative } from "node:path";
import { attempt, BadInput, Failure } from "../../base/errors.ts";
import { stampOf, stat } from "../../base/files.ts";
import { tilde } from "../../base/text.ts";
import type { Content, Step } from "../../plan/steps.ts";
import type { Context } from "../../projects/context.ts";
import { savedText } from "../setup/file_steps.ts";

/** Steps on the user's files, and what the list of operations says about them. */
export interface FileOperation {
  kind: string;
  title: string;
  /** What takes it back, since `aht rollback` does not. */
  irreversible: string;
  steps: Step[];
}

/** What giving a file a new text comes to. */
export interface Rewrite {
  path: string;
  /** The new text is not the present one. */
  differs: boolean;
  /** The file's stamp beforehand, if it exists. */
  before?: string;
  /** The hash of the new text. */
  after: string;
}

/** A path relative to a project that it lies in. */
export function shownPath({ home, platform }: Context, folder: string, path: string): string {
  return platform.spelling.contains(folder, path) ? relative(folder, path) : tilde(path, home);
}

/** Changes whenever the file does. Undefined if there is none. */
export function stampAt(path: string): string | undefined {
  const info = stat(path);
  return info && stampOf(info);
}

/** Applies an operation as one unit, and gives its id, which `plan` gets too. Throws Failure. */
export async function applyToFiles(context: Context, plan: (id: string) => FileOperation): Promise<string> {
  const { transact } = await import("../../projects/transaction.ts");
  return await transact(context, { apply: true }, async (transaction) => {
    const result = await transaction.apply(() => {
      const { steps, ...operation } = plan(transaction.id);
      transaction.describe(operation);
      return { steps };
    });
    if (result.status !== "done") throw new Failure(result.reason);
    return transaction.id;
  });
}

/** The steps that copy a file into `backups` for good, and then give it other content, or with none remove it. */
export function keepAndChange(path: string, content: Content | undefined, backups: string): Step[] {
  const info = stat(path);
  if (!info) return content ? [{ do: "create", path, content, mode: 0o644 }] : [];
  return [
    { do: "create", path: join(backups, basename(path)), content: { file: path }, mode: info.mode ?? undefined },
    content
      ? { do: "replace", path, stamp: stampOf(info), content, mtime: Date.now() }
      : { do: "set-aside", path, redundant: true },
  ];
}

/** Works out what `change` makes of a text file, and writes nothing. Throws BadInput for another kind of file. */
export async function planRewrite(path: string, change: (text: string | undefined) => string): Promise<Rewrite> {
  const info = stat(path);
  const present = info?.isFile ? attempt(() => savedText(path)) : undefined;
  if (info && present === undefined) {
    throw new BadInput(`${path} is not a file of UTF-8 text that aht can read, so it was left alone.`);
  }
  const text = change(present);
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return { path, differs: text !== present, before: info && stampOf(info), after: new Uint8Array(hash).toHex() };
}
