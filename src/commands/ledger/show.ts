import { count, shellWord } from "../../base/text.ts";
import { localMinute } from "../../base/time.ts";
import { describeSession, findSession, type LedgerSession } from "../../features/ledger/sessions.ts";
import { type Entry, pageOf, transcriptOf } from "../../features/ledger/transcript.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { page } from "../../frontends/cli/pager.ts";
import { type View, viewFor } from "../../frontends/cli/view.ts";
import { fromLedger } from "./query.ts";

export const show: Handler = (invocation) => showSession(invocation, invocation.args.operands[0]);

export async function showSession(invocation: Invocation, id: string): Promise<Output> {
  const { args, terminal } = invocation, full = args.has("full"), wanted = args.count("page"), find = args.one("find");
  if (wanted === 0) args.fail("Pages count from 1.");
  const session = await fromLedger(invocation, (ledger) => findSession(ledger, id, { agent: args.one("agent") }));
  const entries = await transcriptOf(session, { full });
  if (wanted !== undefined || find !== undefined) {
    const one = pageOf(entries, { page: wanted, find });
    const next = `aht show ${shellWord(session.id)}${full ? " --full" : ""} --page ${one.next_page}`;
    return {
      data: { ...describeSession(session), ...one },
      text: (view) => [
        ...linesOf(view, session, one.entries).toArray().flat(),
        "",
        view.style("dim", `Page ${one.page}${one.next_page ? `. Next: ${next}` : ", the last."}`),
      ],
    };
  }
  if (args.has("json")) return { data: { ...describeSession(session), entries: [...entries] }, text: () => [] };
  // Written as it is read, since a transcript can be larger than memory.
  const view = viewFor(terminal, (await invocation.context()).home);
  await page(terminal, linesOf(view, session, entries).map((lines) => view.render(lines)));
  return { data: null, text: () => [] };
}

function* linesOf(view: View, session: LedgerSession, entries: Iterable<Entry>): Generator<string[]> {
  const { label } = session.listing.keeper.agent;
  const facts = [label, view.path(session.folder), localMinute(session.began), count(session.prompts, "prompt")];
  yield [
    view.style("bold", session.title ?? "(untitled)"),
    view.style("dim", [...facts, session.archived && "only in the archive", session.id].filter(Boolean).join(" · ")),
  ];
  let speaker = "";
  for (const entry of entries) {
    const agent = entry.sidechain ? "Subagent" : label, isUser = entry.role === "prompt";
    const now = !isUser ? agent : entry.sidechain || session.parent ? "Task" : "You";
    const time = view.style("dim", isUser && entry.time ? `  ${localMinute(entry.time * 1000)}` : "");
    if (isUser || now !== speaker) yield ["", view.style("bold", view.style(isUser ? "green" : "yellow", now)) + time];
    speaker = now;
    yield entryLines(view, entry);
  }
}

function entryLines(view: View, { role, text, tool, failed }: Entry): string[] {
  // deno-lint-ignore no-control-regex
  const lines = text.replace(/\x1b\[[\d;]*m/g, "").replaceAll("\t", "    ").split(/\r?\n/);
  const led = (lead: string) => lines.map((line, i) => `  ${i === 0 ? lead : "  "}${line}`);
  switch (role) {
    case "command":
      return led("$ ");
    case "tool":
      return led(`> ${tool} `);
    case "output":
      return lines.map((line) => view.style(failed ? "red" : "dim", `  │ ${line}`));
    case "edit":
      return [`  changed ${view.path(text)}`];
    case "thinking":
      return led("Thinking: ").map((line) => view.style("dim", line.replace(/: $/, "")));
    case "image":
      return [view.style("dim", `  [image${text && ` ${text}`}]`)];
    case "todos":
      return lines.map((line) => `  ${line}`);
    case "compaction":
      return [
        view.style("dim", "  The conversation was compacted here."),
        ...lines.map((line) => view.style("dim", `  ${line}`)),
      ];
    case "limit":
      return led("Stopped at a usage limit: ").map((line) => view.style("red", line));
    default:
      return lines;
  }
}
