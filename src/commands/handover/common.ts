import { messageOf } from "../../base/errors.ts";
import { writeAtomic } from "../../base/files.ts";
import { expandPath, typedFolder } from "../../base/typed_path.ts";
import type { Reach } from "../../features/handover/remote/connection.ts";
import { projectAround } from "../../features/handover/entries.ts";
import type { Context } from "../../projects/context.ts";
import type { Invocation } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";

const FORMAT = 1, STATUS_EVERY_MS = 250;

/** The folder that was named. With none, the project that the user is in. */
export function folderOf({ args }: Invocation, context: Context): string {
  const folder = typedFolder(args.operands[0] ?? ".", context);
  return args.operands.length > 0 ? folder : projectAround(context, folder)?.folder ?? folder;
}

export function remotePath({ args }: Invocation): string | undefined {
  const path = args.one("path");
  return path?.trim() === "" ? args.fail("--path is empty.") : path;
}

/** Runs work on another machine, with its progress on the terminal and in `--status-file`. */
export async function reaching<T>(invocation: Invocation, work: (reach: Reach) => Promise<T>): Promise<T> {
  const { args, terminal } = invocation, typed = args.one("status-file");
  const file = typed && expandPath(typed, await invocation.context());
  const tell = (status: object) =>
    file && writeAtomic(file, `${JSON.stringify({ version: FORMAT, ...status })}\n`, { durable: false });
  using line = progressLine(terminal);
  let last = { stage: "", at: 0 };
  try {
    tell({ state: "running" });
    const result = await work({
      interactive: terminal.isInteractive,
      progress(stage, done, total) {
        line(stage, done, total);
        if (stage === last.stage && performance.now() < last.at + STATUS_EVERY_MS) return;
        last = { stage, at: performance.now() };
        tell({ state: "running", stage, done, total });
      },
    });
    tell({ state: "done", result });
    return result;
  } catch (error) {
    tell({ state: "failed", error: messageOf(error) });
    throw error;
  }
}
