import { checkoutAround } from "../../agents/shared/checkouts.ts";
import type { Todo } from "../../agents/contract/events.ts";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { failedWith } from "../../base/program_failures.ts";
import { findProgram, run } from "../../base/programs.ts";
import { excerpt } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { type KeptEvent, keptEvents } from "../ledger/facts.ts";
import { type Ledger, notesOf } from "../ledger/ledger.ts";
import { positionOf } from "../ledger/position.ts";
import { sessionsOf } from "../ledger/sessions.ts";
import { byRow, projectOf } from "./projects.ts";

export interface LooseEnd {
  project: string;
  /** Of its latest session. Seconds since 1970. */
  agent: string;
  session: string;
  last_activity: number;
  /** Files that git shows as changed or new. Null outside a repository, and when git gave no answer. */
  uncommitted: number | null;
  /** What is open on the project's latest list. */
  todos: Todo[];
  /** The session that has those to-dos, which can be an earlier one. */
  todos_in: { agent: string; session: string } | null;
  /** The question or offer that the latest session ended on. */
  question: string | null;
  /** Where its answer is, as `aht show --at` takes it. */
  question_position: string | null;
}

const OFFER =
  /\b(let me know (if|wh|how)|would you like|if you('d| would)? (like|want|prefer)|want me to|shall i|should i|say the word|happy to|i can also)\b/i;
const GIT_AT_ONCE = 8;
const GIT_TIMEOUT_MS = 10_000;

/** The projects in use since some time that have something unfinished, the latest first. */
export async function looseEnds(ledger: Ledger, since: number): Promise<{ projects: LooseEnd[]; notes: string[] }> {
  const recent = sessionsOf(ledger, { since }).filter(({ parent, prompts }) => !parent && prompts > 0);
  const groups = [...Map.groupBy(recent, (session) => projectOf(ledger, session))]
    .filter(([project]) => project && attempt(() => stat(project)));
  const notes = notesOf(ledger);
  const counting = uncommittedIn(ledger.context, groups.map(([project]) => project), notes);
  const rows = byRow(recent);
  const latest = groups.map(([, [session]]) => session);
  // Events come in order of time, so each project keeps its last.
  const lastOf = (events: KeptEvent[]) =>
    new Map(events.map((event) => [projectOf(ledger, rows.get(event.session)!), event]));
  const lists = lastOf(keptEvents(ledger, { kinds: ["todos"], sessions: recent, last: true }));
  const lastWords = lastOf(keptEvents(ledger, { kinds: ["prompt", "answer"], sessions: latest, last: true }));

  const uncommitted = await counting;
  const projects = groups.map(([project, [{ agent, id, ended }]]): LooseEnd => {
    const last = lastWords.get(project);
    const list = lists.get(project);
    const todos = list?.detail.items?.filter(({ status }) => status !== "done") ?? [];
    const lister = todos.length > 0 ? rows.get(list!.session) : undefined;
    const question = last?.kind === "answer" && closingQuestion(last.text) || null;
    return {
      project,
      agent,
      session: id,
      last_activity: ended / 1000,
      uncommitted: uncommitted.get(project) ?? null,
      todos,
      todos_in: lister ? { agent: lister.agent, session: lister.id } : null,
      question,
      question_position: question && positionOf({ ...last!, role: "answer" }),
    };
  });
  return { projects: projects.filter((end) => end.uncommitted || end.todos.length > 0 || end.question), notes };
}

/** The question or offer in an answer's last paragraph, or just before the list of choices that it ends with. */
export function closingQuestion(answer: string): string | undefined {
  const paragraphs = answer.replace(/```[^]*?```/g, "\n\n.\n\n").slice(-3000).trim().split(/\n\s*\n/);
  const endsInList = /^\s*([-*]|\d+[.)]) /.test(paragraphs.at(-1)!);
  const sentences = paragraphs.slice(endsInList ? -2 : -1).join("\n").split(/(?<=[.!?])\s+|(?<=[。？！])|\n/);
  const found = sentences.findLast((sentence) => /[?？؟][*_)"”]*$/.test(sentence.trim()) || OFFER.test(sentence));
  return found && excerpt(found, 200);
}

async function uncommittedIn({ env }: Context, projects: string[], notes: string[]): Promise<Map<string, number>> {
  const waiting = projects.filter((project) => checkoutAround(project));
  const counts = new Map<string, number>();
  const git = waiting.length > 0 ? findProgram("git", env) : undefined;
  if (!git) {
    if (waiting.length > 0) notes.push("git is not on the PATH, so uncommitted work was not looked for.");
    return counts;
  }
  // A repository's settings can name a program as its file monitor, and looking must change nothing.
  const command = [git, "--no-optional-locks", "-c", "core.fsmonitor=false", "status", "--porcelain", "--", "."];
  await Promise.all(Array.from({ length: GIT_AT_ONCE }, async () => {
    for (let cwd; (cwd = waiting.pop());) {
      const { ok, stdout, stderr } = await run(command, { env, cwd, timeoutMs: GIT_TIMEOUT_MS });
      if (ok) counts.set(cwd, stdout.split("\n").filter((line) => line && !line.endsWith(".aht/")).length);
      else notes.push(failedWith(`git status ${stderr ? "failed" : "took too long"} in ${cwd}`, stderr));
    }
  }));
  return counts;
}
