import type { Reader } from "../../agents/contract/agent.ts";
import type { PackedSession } from "../../agents/contract/bundle.ts";
import { eventsOf } from "../../agents/shared/conversation.ts";
import { attempt } from "../../base/errors.ts";
import { mask } from "../../base/mask.ts";
import type { Context } from "../../projects/context.ts";
import { loadState } from "../../projects/state.ts";
import { asHistory } from "../../projects/stores.ts";
import { findNamed, type Orphan, surveyClosely } from "./find.ts";

export interface Shown extends Orphan {
  /** Newest first. Times are seconds since 1970, and `opening` is the start of the first prompt. */
  session_list: {
    agent: string;
    session: string;
    started: number;
    updated: number;
    bytes: number;
    opening: string | null;
  }[];
}

const OPENING = 60;

/** What is filed under one name. */
export async function showHistory(context: Context, name: string): Promise<Shown> {
  const state = loadState(context);
  const sessions: Shown["session_list"] = [];
  const { orphan, held } = findNamed(context, state, await surveyClosely(context, state), name);
  for (const [{ agent, reader, store, history }, group] of Map.groupBy(held, ({ survey }) => survey)) {
    const bundle = await reader.pack(store, history, { ...asHistory(group.map(({ item }) => item)), folders: [] });
    for (const session of bundle.sessions) {
      const { id, began, updated, bytes } = session;
      const opening = openingOf(reader, session);
      sessions.push({ agent: agent.name, session: id, started: began / 1000, updated: updated / 1000, bytes, opening });
    }
  }
  return { ...orphan, session_list: sessions.sort((a, b) => b.updated - a.updated) };
}

function openingOf(reader: Reader, session: PackedSession): string | null {
  const first = attempt(() => eventsOf(reader, session).find(({ kind }) => kind === "prompt"));
  return first?.kind === "prompt"
    ? mask(first.text).trim().replace(/\s+/g, " ").slice(0, OPENING).toWellFormed()
    : null;
}
