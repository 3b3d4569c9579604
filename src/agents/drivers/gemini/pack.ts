import { basename } from "node:path";
import { type Bundle, type PackedFile, packFile, packSession, packTree } from "../../contract/bundle.ts";
import { packState } from "../../shared/state_files.ts";
import type { GeminiHistory, GeminiSession, Version } from "./history.ts";
import { companionsOf, DOCUMENT, isHashed, TRANSCRIPT } from "./layout.ts";

export function pack({ sessions, folders }: GeminiHistory): Bundle {
  return {
    sessions: sessions.map((session) => packSession(session, filesOf(session))),
    folders: folders.map(packState),
  };
}

const roleOf = (name: string): PackedFile["role"] => name.endsWith(".jsonl") ? "log" : "record";

/** Other versions are kept in the session's own folder: in `chats`, an expired one would take the session with it. */
export const earlierName = ({ path, place }: Version): string =>
  `earlier/${isHashed(place) ? "hashed-" : ""}${basename(path)}`;

function filesOf({ id, versions }: GeminiSession): PackedFile[] {
  const [main, ...others] = versions, role = roleOf(main.path);
  const files = [
    ...packFile(role === "log" ? TRANSCRIPT : DOCUMENT, main.path, role),
    ...others.flatMap((version) => packFile(`session/${earlierName(version)}`, version.path)),
    ...[...new Set(versions.map(({ place }) => place))].flatMap((place) => companionsOf(place, id))
      .flatMap(([prefix, folder]) => packTree(prefix, folder, prefix === "subagents" ? roleOf : undefined)),
  ];
  return [...Map.groupBy(files, ({ name }) => name).values()].map(([first]) => first);
}
