import { asText } from "../../../base/json.ts";
import { textOf } from "../../../base/source.ts";
import type { Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { filesUnder } from "../../contract/bundle.ts";
import { unpackPrompts } from "../kimi/prompts.ts";
import { type Placed, SESSION, withContent, writeFolder } from "../../shared/session_folders.ts";
import { taskEach } from "../../shared/tasks.ts";
import { Catalog, newEntry } from "./catalog.ts";
import type { KimiCodeHistory, KimiCodeSession } from "./history.ts";
import { STATE, WIRE } from "./layout.ts";
import { announce, bindingLine, placeOf, stateAt } from "./placing.ts";
import { roleOf } from "./pack.ts";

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
