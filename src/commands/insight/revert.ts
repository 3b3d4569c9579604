import { Failure } from "../../base/errors.ts";
import { revert, type Reverted } from "../../features/insight/changes/revert.ts";
import { stampAt } from "../../features/insight/user_files.ts";
import { diff, type Drawing, idText, paragraph, pathText, t, type Text, toned } from "../contract/blocks.ts";
import { rehearsedChange } from "../contract/work.ts";
import { findChanges, noEditsIn } from "./changes.ts";
import { changes } from "./specs.ts";

export const revertFile = rehearsedChange(changes, {
  verb: "revert it",
  locksItself: true,
  async run(call, apply) {
    const { context, input } = call;
    const found = await findChanges(call);
    if (!found) throw new Failure(noEditsIn(input.path ?? context.cwd));
    const reverted = await revert(context, found, { file: input.revert!, apply, outside: input.all });
    const { path, action } = reverted;
    const { id: session, ended } = found.session;
    return {
      data: { session, ...reverted },
      effects: { changes: action === "none" ? [] : [{ session, ended, path, action, stamp: stampAt(path) }] },
      view: () => [
        paragraph(summaryOf(reverted, found.shortId)),
        reverted.takes_later_work && laterWork(reverted),
        reverted.diff && diff(reverted.diff),
        reverted.kept_at && paragraph(t`What it held until now is in ${pathText(reverted.kept_at)}.`),
      ],
    };
  },
});

function summaryOf({ applied, action, path }: Reverted, session: string): Text {
  const file = pathText(path);
  switch (action) {
    case "none":
      return t`${file} is already as it was before the session${idText(session)}.`;
    case "remove":
      return applied
        ? t`Removed ${file}, which the session${idText(session)} had created.`
        : t`${file} was created by the session${idText(session)}, and would be set aside.`;
    case "restore":
      return applied
        ? t`Put ${file} back as it was before the session${idText(session)}.`
        : t`${file} would be put back as it was before the session${idText(session)}. The current file would be kept.`;
  }
}

function laterWork({ applied }: Reverted): Drawing {
  const warning = `It has later changes that this session's edits did not make. They ${
    applied ? "went" : "would go"
  } too.`;
  return paragraph(toned("warning", warning));
}
