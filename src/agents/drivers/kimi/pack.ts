import { basename, dirname, join } from "node:path";
import { stat } from "../../../base/files.ts";
import type { Store } from "../../contract/agent.ts";
import { type Bundle, type PackedFile, packFile, packSession, packTree } from "../../contract/bundle.ts";
import { SESSION } from "../../shared/session_folders.ts";
import type { KimiHistory, KimiSession } from "./history.ts";
import { CONTEXT, STATE, WIRE } from "./layout.ts";
import { packPrompts } from "./prompts.ts";

export function pack(store: Store, _history: KimiHistory, { sessions, folders }: KimiHistory): Bundle {
  return {
    sessions: sessions.map((session) =>
      packSession(session, filesOf(session), session.folder ? undefined : { key: basename(dirname(session.path)) })
    ),
    folders: packPrompts(store, folders),
  };
}

/** The context is cut back at each compaction, so it is read only where there is no event log. */
function filesOf({ path, flat }: KimiSession): PackedFile[] {
  if (flat) return packFile(`${SESSION}/${CONTEXT}`, path, "log");
  const log = stat(join(path, WIRE))?.size ? WIRE : CONTEXT;
  return packTree(SESSION, path, (name) => name === log ? "log" : name === STATE ? "record" : "data")
    .sort((a, b) => Number(b.role === "log") - Number(a.role === "log"));
}
