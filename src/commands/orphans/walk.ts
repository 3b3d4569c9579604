import { confirm, isCancel, select, text } from "@clack/prompts";
import { Failure, messageOf } from "../../base/errors.ts";
import { printable } from "../../base/text.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { bindHistory, type BindRequest } from "../../features/orphans/bind.ts";
import type { Orphan } from "../../features/orphans/find.ts";
import type { Orphans } from "../../features/orphans/match.ts";
import { removeHistory } from "../../features/orphans/remove.ts";
import { requestFor } from "../../features/orphans/tidy.ts";
import type { Context } from "../../projects/context.ts";
import type { Terminal } from "../../frontends/cli/terminal.ts";
import { View } from "../../frontends/cli/view.ts";
import { attachedLines, fixLines, likely, reasonsOf, removedLines, summaryOf } from "./report.ts";

const CANDIDATES_OFFERED = 4;
const LEAVE = "leave", OTHER = "other", TRASH = "trash";

/** The user has pressed Escape or Ctrl-C. */
class Stopped extends Error {}

async function answerTo<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await question;
  if (isCancel(answer)) throw new Stopped();
  return answer as Exclude<T, symbol>;
}

/** Asks about each common cause, then each orphan. Enter alone never changes anything. Gives whether anything failed. */
export async function walkThrough(context: Context, terminal: Terminal, { orphans, fixes }: Orphans): Promise<boolean> {
  const view = new View(context.home, false), open = new Set(orphans);
  const plain = (...lines: string[]) => view.render(lines).trimEnd();
  const print = (lines: string[]) => terminal.out(view.render(["", ...lines, ""]));
  let failed = false;

  async function attach(requests: BindRequest[]): Promise<void> {
    const result = await bindHistory(context, requests, { apply: true });
    failed ||= result.failed;
    print(attachedLines(view, result));
  }

  async function decide(orphan: Orphan): Promise<void> {
    const verb = { gone: "Attach to", split: "Join with", worktree: "Fold into" }[orphan.kind];
    const choice = await answerTo(select({
      message: plain(view.path(orphan.orig_path), `   ${summaryOf(orphan, context.now())}`),
      options: [
        { value: LEAVE, label: "Leave it for now" },
        ...likely(orphan).slice(0, CANDIDATES_OFFERED).map((candidate) => ({
          value: candidate.path,
          label: printable(`${verb} ${view.path(candidate.path)}: ${reasonsOf(candidate)}`),
        })),
        ...orphan.orig_exists ? [] : [
          { value: OTHER, label: "Attach to another folder…" },
          { value: TRASH, label: "Move to the Trash…" },
        ],
      ],
    }));
    if (choice === LEAVE) return;
    if (choice === TRASH) {
      if (!await answerTo(confirm({ message: "Move this history to the Trash?", initialValue: false }))) {
        return decide(orphan);
      }
      const result = await removeHistory(context, orphan.orig_path, true);
      failed ||= result.failed;
      return print(removedLines(view, result, context.now()));
    }
    const typed = choice === OTHER ? await answerTo(text({ message: "Which folder?" })) : choice;
    await (typed ? attach([requestFor(context, orphan, typedFolder(typed, context), [...open])]) : decide(orphan));
  }

  /** Whether it went through. A refusal or a mistyped path does not end the walk. */
  const succeeds = (work: Promise<void>) =>
    work.then(() => true, (error) => {
      if (!(error instanceof Failure)) throw error;
      print(messageOf(error).split("\n"));
      return false;
    });

  try {
    for (const fix of fixes) {
      const message = plain(...fixLines(view, fix), "  Attach them all?");
      if (!await answerTo(confirm({ message, initialValue: false }))) continue;
      const members = orphans.filter(({ orig_path }) => fix.orphans.includes(orig_path));
      const requests = members.map((orphan) =>
        requestFor(context, orphan, context.platform.spelling.rebase(orphan.orig_path, fix.from, fix.to), orphans)
      );
      if (await succeeds(attach(requests))) { for (const orphan of members) open.delete(orphan); }
    }
    for (const orphan of open) {
      while (!await succeeds(decide(orphan)));
    }
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
  }
  return failed;
}
