import { count } from "../../base/text.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { writeJournal } from "../../features/insight/journal_file.ts";
import type { Rewrite } from "../../features/insight/user_files.ts";
import { lines, paragraph, pathText, t, type Text } from "../contract/blocks.ts";
import { rehearsedChange } from "../contract/work.ts";
import { journalFor, nothingAsked } from "./journal.ts";
import { journal } from "./specs.ts";

export const keepJournal = rehearsedChange(journal, {
  verb: "write it",
  irreversible: "Edit or delete the journal's file instead.",
  locksItself: true,
  async run(call, apply) {
    const { context, input } = call;
    const folder = typedFolder(input.path ?? context.cwd, context);
    const data = await journalFor(call);
    const rewrite = data.days.length > 0 ? await writeJournal(context, folder, data.days, { apply }) : undefined;
    return {
      data: { ...data, written: apply && rewrite ? rewrite.path : null },
      effects: { changes: rewrite?.differs ? [rewrite] : [] },
      view: () => [
        rewrite ? paragraph(summaryOf(rewrite, count(data.days.length, "day"), apply)) : nothingAsked(call),
        lines(data.notes),
      ],
    };
  },
});

function summaryOf({ path, differs }: Rewrite, days: string, applied: boolean): Text {
  if (!differs) return t`${pathText(path)} is up to date.`;
  return t`${applied ? "Wrote" : "Would write"} ${days} to ${pathText(path)}.`;
}
