import type { Todo } from "../../agents/contract/events.ts";
import { excerpt } from "../../base/text.ts";
import { type KeptEvent, keptEvents, pathToday } from "./facts.ts";
import type { Ledger } from "./ledger.ts";
import type { LedgerSession } from "./sessions.ts";

/** What was done in a session, in a few masked lines. */
export interface Work {
  /** The beginnings of its latest prompts. */
  asked: string[];
  last_answer: string | null;
  /** Where they are today, the latest change last. */
  files_changed: string[];
  open_todos: Todo[];
}

const MOST_PROMPTS = 8;
const MOST_FILES = 30;

export function workOf(ledger: Ledger, session: LedgerSession): Work {
  const of = (kind: KeptEvent["kind"], last = false) =>
    keptEvents(ledger, { kinds: [kind], sessions: [session], length: 2000, last });
  const files = of("edit").map(({ text, time }) => pathToday(ledger, session, text, time)).reverse();
  return {
    asked: of("prompt").filter(({ sidechain }) => !sidechain).slice(-MOST_PROMPTS).map(({ text }) =>
      excerpt(text, 240)
    ),
    last_answer: of("answer", true).map(({ text }) => excerpt(text, 1000))[0] ?? null,
    files_changed: [...new Set(files)].slice(0, MOST_FILES).reverse(),
    open_todos: of("todos", true)[0]?.detail.items?.filter(({ status }) => status !== "done") ?? [],
  };
}
