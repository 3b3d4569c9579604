import { asText } from "../../../base/json.ts";
import { textOf } from "../../../base/source.ts";
import type { Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { type Bundle, filesUnder, type PackedFile, packSession, packTree } from "../../contract/bundle.ts";
import { packPrompts, unpackPrompts } from "../kimi/prompts.ts";
import { type Placed, SESSION, withContent, writeFolder } from "../../shared/session_folders.ts";
import { taskEach } from "../../shared/tasks.ts";
import { Catalog, newEntry } from "./catalog.ts";
import type { KimiCodeHistory, KimiCodeSession } from "./history.ts";
import { MAIN_WIRE, STATE, WIRE } from "./layout.ts";
import { announce, bindingLine, placeOf, stateAt } from "./placing.ts";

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
function roleOf(name: string): PackedFile["role"] | undefined {
  if (/^(presence|logs)\//.test(name)) return;
  return WIRE.test(name) ? "log" : name === STATE ? "record" : "data";
}

export function unpack(
  store: Store,
  history: KimiCodeHistory,
  { sessions, folders }: Arrivals<KimiCodeSession>,
): Task[] {
  return [
    ...taskEach(sessions, (arrival) => unpackSession(store, history, arrival)),
    ...unpackPrompts(store, folders),
  ];
}

function unpackSession(store: Store, history: KimiCodeHistory, arrival: ArrivingSession<KimiCodeSession>): Unit {
  const { item, id, replaces, touched } = arrival, catalog = new Catalog(store);
  const files = new Map(filesUnder(item.files, SESSION).filter(([name]) => roleOf(name))), state = files.get(STATE);
  if (!state) throw new Error("it is not a Kimi Code session");
  files.delete(STATE);
  const origin = { id, folder: item.folder, root: asText(item.detail?.root) || item.folder };
  const place = placeOf(store, origin, arrival, history.sessions, replaces), { key, root } = place;
  if (!root) throw new Error("it names no folder");
  const placed = [...files].map(([name, file]): Placed => {
    const agent = WIRE.exec(name)?.[1], append = agent && bindingLine(file, agent, place);
    return [name, file, append ? { append } : {}];
  });
  // Last, because the state is what makes the session exist.
  placed.push([STATE, withContent(state, stateAt(store, textOf(state), place))]);
  return catalog.with({ [key]: catalog.entries[key] ?? newEntry(root) }, [
    ...writeFolder(place.path, placed, replaces?.path, touched),
    ...announce(store, place),
  ]);
}
