import { basename, join } from "node:path";
import { stat } from "../../../base/files.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Context } from "../../../projects/context.ts";
import { changeText } from "../../setup/file_steps.ts";
import { applyToFiles, planRewrite, type Rewrite } from "../user_files.ts";

export interface WrittenPage extends Rewrite {
  /** A file that holds something else is in the way. */
  replaces: boolean;
  /** Where that file is kept for good, once it has been replaced. */
  keptAt: string | null;
}

/** Throws BadInput. */
export async function writePage(
  context: Context,
  path: string,
  page: string,
  { apply }: { apply: boolean },
): Promise<WrittenPage> {
  const rewrite = planRewrite(path, () => page);
  const replaces = rewrite.differs && Boolean(stat(path)?.size);
  if (!apply || !rewrite.differs) return { ...rewrite, replaces, keptAt: null };

  let keptAt: string | null = null;
  await applyToFiles(context, (id) => {
    // Looked at again, since the wait for aht's lock can be long.
    keptAt = stat(path)?.size ? join(context.dataFolder, "kept", id, basename(path)) : null;
    const keeping: Step[] = keptAt ? [{ do: "create", path: keptAt, content: { file: path } }] : [];
    return {
      kind: "share",
      title: `Shared page ${path}`,
      irreversible: keptAt ? `The file that it replaced is ${keptAt}. Copy that back.` : `Delete ${path} instead.`,
      steps: [...keeping, ...changeText(path, () => page, 0o644)],
    };
  });
  return { ...rewrite, replaces, keptAt };
}
