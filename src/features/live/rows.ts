// Open sessions as the board shows them.
import type { LiveSession } from "../../agents/contract/agent.ts";
import { attempt } from "../../base/errors.ts";
import { excerpt } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { sessionKey } from "../ledger/catalog.ts";
import { LedgerDatabase, ledgerFolder } from "../ledger/database.ts";
import type { OpenSession } from "./open_session.ts";
import { LONGEST_REASON } from "./signs.ts";

/** An open session, as `--json` shows it. Its texts are masked. */
export interface BoardRow {
  /** `local`, or a name from the `remotes` setting. */
  machine: string;
  agent: string;
  session: string | null;
  project: string | null;
  /** For a session in a project that was handed to that machine: the project's folder on this one. */
  project_here?: string;
  title: string | null;
  state: LiveSession["state"];
  waiting_for: string | null;
  pid: number | null;
  /** When the state began, in seconds since 1970. */
  since: number | null;
}

export interface Board {
  sessions: BoardRow[];
  unreachable: { machine: string; error: string }[];
  /** What could not be read here, a sentence each. */
  notes: string[];
}

export const HERE = "local";
const LONGEST_TITLE = 80;

/** The ledger's titles, as it stands: bringing it up to date could take minutes. */
export function indexedTitles(
  context: Context,
  sessions: { agent: string; session?: string | null }[],
): (string | undefined)[] {
  using database = sessions.length > 0 ? LedgerDatabase.open(ledgerFolder(context.dataFolder)) : undefined;
  return sessions.map(({ agent, session }) =>
    attempt(() =>
      database?.column<string>("SELECT title FROM sessions WHERE key = ?", sessionKey(agent, session ?? ""))[0]
    )
  );
}

/** A row for each session, in the same order. */
export function rowsOf(context: Context, sessions: readonly OpenSession[]): Promise<BoardRow[]> {
  const titles = indexedTitles(context, sessions.map(({ survey, session }) => ({ agent: survey.agent.name, session })));
  return Promise.all(sessions.map(async (open, i) => {
    const title = await masked(open.title) ?? titles[i] ??
      (open.stored && await (await import("./tail.ts")).titleInFiles(open));
    const reason = await masked(open.waitingFor);
    return {
      machine: HERE,
      agent: open.survey.agent.name,
      session: open.session ?? null,
      project: open.project ?? null,
      title: title ? excerpt(title, LONGEST_TITLE) : null,
      state: open.state,
      waiting_for: reason ? excerpt(reason, LONGEST_REASON) : null,
      pid: open.pid ?? null,
      since: open.since ? open.since / 1000 : null,
    };
  }));
}

async function masked(text: string | undefined): Promise<string | undefined> {
  return text ? (await import("../../base/mask.ts")).mask(text) : undefined;
}
