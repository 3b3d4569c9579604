import type { Store } from "../../contract/agent.ts";
import { type Bundle, type PackedFile, packSession, packTree } from "../../contract/bundle.ts";
import { packPrompts } from "../kimi/prompts.ts";
import { SESSION } from "../../shared/session_folders.ts";
import type { KimiCodeHistory } from "./history.ts";
import { MAIN_WIRE, STATE, WIRE } from "./layout.ts";

export function pack(store: Store, _history: KimiCodeHistory, { sessions, folders }: KimiCodeHistory): Bundle {
  const mainFirst = ({ name }: PackedFile) => name === `${SESSION}/${MAIN_WIRE}` ? 0 : 1;
  return {
    sessions: sessions.map((session) => {
      const files = packTree(SESSION, session.path, roleOf).sort((a, b) => mainFirst(a) - mainFirst(b));
      return packSession(session, files, { root: session.root });
    }),
    folders: packPrompts(store, folders),
  };
}

/** A presence marker from another machine would count as an open session for ever. */
export function roleOf(name: string): PackedFile["role"] | undefined {
  if (/^(presence|logs)\//.test(name)) return;
  return WIRE.test(name) ? "log" : name === STATE ? "record" : "data";
}
