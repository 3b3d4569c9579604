// Changes to the user's own files.
import { basename, join, relative } from "node:path";
import { attempt, BadInput, Failure } from "../../base/errors.ts";
import { stampOf, stat } from "../../base/files.ts";
import { sumOf } from "../../base/source.ts";
import { tilde } from "../../base/text.ts";
import type { Step } from "../../plan/steps.ts";
import type { Context } from "../../projects/context.ts";
import type { Operation, Rewritten } from "../../projects/operations.ts";
import { savedText } from "../setup/file_steps.ts";

/** Steps on the user's files, and what the list of operations says about them. */
export interface FileOperation extends Pick<Operation, "kind" | "title" | "irreversible" | "rewritten"> {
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

/** Copies each file into `backups` for good, and then gives it these bytes, or with none removes it. */
export function keepAndChange(
  contents: ReadonlyMap<string, Buffer | undefined>,
  backups: string,
): Pick<FileOperation, "steps" | "rewritten"> {
  const steps: Step[] = [];
  const rewritten: Rewritten[] = [];
  for (const [path, bytes] of contents) {
    const info = stat(path);
    const content = bytes && { base64: bytes.toString("base64") };
    const sum = bytes && sumOf({ bytes });
    if (info) {
      const kept = { path: join(backups, basename(path)), sum: sumOf({ path }) };
      steps.push(
        { do: "create", path: kept.path, content: { file: path }, mode: info.mode ?? undefined },
        content
          ? { do: "replace", path, stamp: stampOf(info), content, mtime: Date.now() }
          : { do: "set-aside", path, redundant: true },
      );
      rewritten.push({ path, sum, kept });
    } else if (content) {
      steps.push({ do: "create", path, content, mode: 0o644 });
      rewritten.push({ path, sum });
    }
  }
  return { steps, rewritten };
}

/** Works out what `change` makes of a text file, and writes nothing. Throws BadInput for another kind of file. */
export function planRewrite(path: string, change: (text: string | undefined) => string): Rewrite {
  const info = stat(path);
  const present = info?.isFile ? attempt(() => savedText(path)) : undefined;
  if (info && present === undefined) {
    throw new BadInput(`${path} is not a file of UTF-8 text that aht can read, so it was left alone.`);
  }
  const text = change(present);
  return { path, differs: text !== present, before: info && stampOf(info), after: sumOf({ bytes: Buffer.from(text) }) };
}
