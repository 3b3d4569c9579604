import type { Store } from "../../contract/agent.ts";
import { type Bundle, type PackedFile, packFile, packSession, packTree } from "../../contract/bundle.ts";
import { packState } from "../../shared/state_files.ts";
import { besideTranscript, type QwenHistory, type QwenSession, subagentsOf } from "./history.ts";
import { filesById, inHome, RUNTIME, TRANSCRIPT } from "./layout.ts";

export function pack(store: Store, { sessions, folders }: QwenHistory): Bundle {
  return {
    sessions: sessions.map((session) => packSession(session, filesOf(store, session), { archived: session.archived })),
    folders: folders.map(packState),
  };
}

/** The runtime file stays out: it is about one process on one machine. */
function filesOf(store: Store, session: QwenSession): PackedFile[] {
  return [
    ...packFile(TRANSCRIPT, besideTranscript(session), "log"),
    ...session.companions.filter((ending) => ending !== RUNTIME)
      .flatMap((ending) => packFile(`companions/${ending}`, besideTranscript(session, ending))),
    ...packTree("subagents", subagentsOf(session), (name) => name.endsWith(".jsonl") ? "log" : "data"),
    ...packTree("file-history", inHome(store, "file-history", session.id)),
    ...filesById(store, session.id).flatMap(([name, path]) => packFile(name, path)),
  ];
}
