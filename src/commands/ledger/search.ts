import { shellWord } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { notesOf } from "../../features/ledger/ledger.ts";
import { isInPlace, type Resumption, resumptionOf } from "../../features/ledger/resume.ts";
import { describeHit, type Hit, search } from "../../features/ledger/search.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { type View, viewFor } from "../../frontends/cli/view.ts";
import { filterOf, fromLedger, narrowedBy } from "./query.ts";
import { resume, resumeLine } from "./resume.ts";
import { sync } from "./sync.ts";

export const searchCommand: Handler = (invocation) => {
  const { args } = invocation, onlyIndexing = args.has("update") || args.has("rebuild");
  return args.operands.length === 0 && !args.has("file") && onlyIndexing
    ? sync(invocation)
    : searchFor(invocation, args.operands);
};

export async function searchFor(invocation: Invocation, operands: string[]): Promise<Output> {
  const { args, terminal } = invocation, context = await invocation.context();
  const file = args.one("file"), limit = args.count("limit") ?? 20, filter = filterOf(args, context.now());
  if (operands.length === 0 && file === undefined) args.fail("Give some words to search for, or --file PATH.");
  // The shell has taken the quotes off a phrase. Its words in a row rank first all the same.
  const words = operands.join(" ");
  const { hits, resumptions, notes } = await fromLedger(invocation, async (ledger) => {
    const hits = await search(ledger, { ...filter, words, file, limit });
    const resumptions = await Promise.all(hits.map(({ session }) => resumptionOf(ledger, session)));
    return { hits, resumptions, notes: notesOf(ledger) };
  });
  const data = { hits: hits.map(describeHit), notes }, narrowed = narrowedBy(args);
  const text = (view: View) =>
    view.paragraphs(
      ...hits.map((hit, i) =>
        hitLines(context, view, hit, resumptions[i], `${i + 1}.`.padEnd(`${hits.length}`.length + 2))
      ),
      hits.length > 0
        ? view.style("dim", `aht show ID reads a session.${hits.length === limit ? " --limit N shows more." : ""}`)
        : `No session ${words ? `has ${words}` : `changed ${file}`}. ` +
          (narrowed ? `Try without ${narrowed}.` : "Try fewer words, or see aht sessions."),
      notes,
    );
  if (!terminal.isInteractive || args.has("json") || args.has("quiet") || hits.length === 0) return { data, text };

  const view = viewFor(terminal, context.home);
  terminal.out(view.render(text(view)));
  const picked = await pick(hits.length);
  return picked === undefined ? { data, text: () => [] } : await resume(invocation, resumptions[picked]);
}

function hitLines(
  context: Context,
  view: View,
  hit: Hit,
  { session: root, command }: Resumption,
  label: string,
): string[] {
  const { session, snippet, highlights, role, time } = hit, indent = " ".repeat(label.length);
  const facts = [
    session.listing.keeper.agent.label + (session.parent ? " subagent" : ""),
    view.path(session.folder),
    ago(time, context.now()),
    session.archived && "only in the archive",
  ];
  const marked = highlights.reduceRight(
    (text, [start, end]) => text.slice(0, start) + view.style("yellow", text.slice(start, end)) + text.slice(end),
    role === "edit" ? view.path(snippet) : snippet,
  );
  const next = !command
    ? `aht show ${shellWord(session.id)}`
    : isInPlace(root)
    ? resumeLine(context, view, root.folder, command)
    : `aht resume-here --session ${shellWord(root.id)}`;
  return [
    `${label}${view.style("bold", session.title ?? "(untitled)")}`,
    indent + view.style("dim", facts.filter(Boolean).join(" · ")),
    `${indent}${view.style("dim", `${role}:`)} ${marked}`,
    indent + view.style("green", next),
  ];
}

/** The index of the hit to resume. Enter alone picks none. */
async function pick(hits: number): Promise<number | undefined> {
  const { isCancel, text } = await import("@clack/prompts"), range = hits > 1 ? `1-${hits}` : "1";
  const answer = await text({
    message: `Resume one? Type its number (${range}), or Enter to leave`,
    validate: (typed = "") =>
      typed === "" || (/^\d+$/.test(typed) && +typed >= 1 && +typed <= hits) ? undefined : `Type ${range}, or nothing.`,
  });
  return isCancel(answer) || !answer ? undefined : Number(answer) - 1;
}
