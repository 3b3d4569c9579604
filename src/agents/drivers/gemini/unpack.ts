import { extname, join } from "node:path";
import { asCount } from "../../../base/json.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { placeByKey, transcriptIn } from "../../shared/arriving.ts";
import { addMissing, create, filesUnder, inside, put } from "../../contract/bundle.ts";
import { pathsFrom } from "../../shared/repoint.ts";
import { unpackState } from "../../shared/state_files.ts";
import { taskEach } from "../../shared/tasks.ts";
import type { GeminiHistory, GeminiSession, Version } from "./history.ts";
import {
  companionsOf,
  DOCUMENT,
  isHashed,
  PARTS,
  PROMPTS,
  Slugs,
  STATE_KINDS,
  SUBAGENT_PARTS,
  TRANSCRIPT,
  UNDER,
} from "./layout.ts";
import { unpackPrompts } from "./prompts.ts";
import { upgrade } from "./relink.ts";
import { changesFor, expiry } from "./rewrite.ts";
import { earlierName } from "./pack.ts";

export function unpack(store: Store, history: GeminiHistory, arrivals: Arrivals<GeminiSession>): Task[] {
  const replaced = new Set(arrivals.sessions.map(({ replaces }) => replaces));
  const staying = history.sessions.filter((session) => !replaced.has(session));
  const into = (folder: string, plan: (place: string) => Step[]) => {
    const slugs = new Slugs(store);
    return slugs.unit([...upgrade(slugs, staying, folder), ...plan(slugs.placeFor(folder))]);
  };
  return [
    ...taskEach(
      arrivals.sessions,
      (arrival) =>
        arrival.to
          ? into(arrival.to, (place) => unpackSession(store, arrival, place))
          : unpackSession(store, arrival, placeByKey(store.root, arrival)),
    ),
    ...taskEach(arrivals.folders, (arrival) => {
      const { item, to } = arrival;
      const state = { ...item, kind: item.kind.split(UNDER)[0] };
      if (!to) return unpackState(state, placeByKey(store.root, arrival), STATE_KINDS);
      if (item.kind === PROMPTS) return into(to, (place) => unpackPrompts(arrival, place, arrivals));
      return into(to, (place) => unpackState(state, place, STATE_KINDS));
    }),
  ];
}

function unpackSession(store: Store, arrival: ArrivingSession<GeminiSession>, place: string): Step[] {
  const { item, id, replaces, touched } = arrival, transcript = transcriptIn(arrival, TRANSCRIPT, DOCUMENT);
  const paths = pathsFrom(item.folder, arrival), form = extname(transcript.name);
  // A version that stays in a hashed place must not outrank this one.
  const used = Math.max(item.updated, touched ?? 0, replaces?.updated ?? 0),
    latest = expiry(store)(used) ? Date.now() : used;
  const rewrite = { paths, ids: [item.id, id] as [string, string] };
  const changes = changesFor(transcript, form === ".json", {
    ...rewrite,
    renewed: latest === item.updated ? undefined : latest,
  });

  const here = replaces?.versions.filter((version) => version.place === place) ?? [];
  const began = asCount(item.detail?.mainBegan) || item.began;
  const parts = [PARTS, SUBAGENT_PARTS].flatMap((prefix) => filesUnder(item.files, prefix)).map(([name, file]) => ({
    path: inside(place, "chats", name.replace(item.id.slice(0, 8), id.slice(0, 8))),
    file,
  }));
  const isPart = (version: Version) => parts.some(({ path }) => path === version.path);
  const current = replaces?.versions.find((version) => !isPart(version));
  const continued = here.find((version) => version === current && version.path.endsWith(form));
  const minute = new Date(began).toJSON()?.slice(0, 16).replace(":", "-");
  const path = continued?.path ?? inside(place, "chats", `session-${minute}-${id.slice(0, 8)}${form}`);
  const earlier = here.filter((version) => version !== continued && !isPart(version))
    .map((version) => ({ from: version.path, to: join(place, id, earlierName(version)) }));
  const write = replaces ? put : addMissing;
  return [
    ...companionsOf(place, id).flatMap(([prefix, folder]) =>
      filesUnder(item.files, prefix).flatMap(([name, file]) => {
        const target = inside(folder, name);
        if (earlier.some(({ to }) => to === target)) return [];
        return write(target, file, file.role === "data" ? {} : changesFor(file, file.role === "record", rewrite));
      })
    ),
    ...moveAll(earlier),
    ...parts.flatMap(({ path, file }) => {
      // An expired part would take the session with it. It must not become the latest either.
      const renewed = !isHashed(place) && expiry(store)(file.mtime) ? latest - 1 : undefined;
      return write(path, file, changesFor(file, file.role === "record", { ...rewrite, renewed }), touched);
    }),
    ...continued ? put(path, transcript, changes, touched) : [create(path, transcript, changes, touched)],
  ];
}
