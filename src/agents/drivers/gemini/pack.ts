import { basename } from "node:path";
import {
  type Bundle,
  type PackedFile,
  type PackedSession,
  packFile,
  packSession,
  packTree,
} from "../../contract/bundle.ts";
import { packState } from "../../shared/state_files.ts";
import { type GeminiHistory, type GeminiSession, partsOf, type Version } from "./history.ts";
import { companionsOf, DOCUMENT, isHashed, PARTS, SUBAGENT_PARTS, TRANSCRIPT } from "./layout.ts";

export function pack({ sessions, folders }: GeminiHistory): Bundle {
  return {
    sessions: sessions.map((session) => packSession(session, filesOf(session), detailOf(session))),
    folders: folders.map((state) => ({
      ...packState(state),
      ...!state.folder && { detail: { key: basename(state.place) } },
    })),
  };
}

const roleOf = (name: string): PackedFile["role"] => name.endsWith(".jsonl") ? "log" : "record";

/** Other versions are kept in the session's own folder: in `chats`, an expired one would take the session with it. */
export const earlierName = ({ path, place }: Version): string =>
  `earlier/${isHashed(place) ? "hashed-" : ""}${basename(path)}`;

function detailOf({ folder, began, versions: [main] }: GeminiSession): PackedSession["detail"] {
  const detail = { ...!folder && { key: basename(main.place) }, ...main.began !== began && { mainBegan: main.began } };
  return Object.keys(detail).length > 0 ? detail : undefined;
}

/** A subagent's part begins and ends while another goes on. */
function partName(part: Version, main: Version, parts: Version[]): string {
  if (part === main) return roleOf(part.path) === "log" ? TRANSCRIPT : DOCUMENT;
  const isNested = parts.some(({ began, updated }) => began < part.began && updated > part.updated);
  return `${isNested ? SUBAGENT_PARTS : PARTS}/${basename(part.path)}`;
}

function filesOf({ id, versions }: GeminiSession): PackedFile[] {
  const [main] = versions;
  const parts = partsOf(versions);
  const others = versions.filter((version) => !parts.includes(version));
  const files = [
    ...parts.flatMap((part) => packFile(partName(part, main, parts), part.path, roleOf(part.path))),
    ...others.flatMap((version) => packFile(`session/${earlierName(version)}`, version.path)),
    ...[...new Set(versions.map(({ place }) => place))].flatMap((place) => companionsOf(place, id))
      .flatMap(([prefix, folder]) => packTree(prefix, folder, prefix === "subagents" ? roleOf : undefined)),
  ];
  return [...Map.groupBy(files, ({ name }) => name).values()].map(([first]) => first);
}
