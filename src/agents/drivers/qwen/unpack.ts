import type { Content, Step } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { transcriptIn } from "../../shared/arriving.ts";
import { addMissing, create, filesUnder, inside, type PackedFile, put } from "../../contract/bundle.ts";
import { PROMPTS } from "../gemini/layout.ts";
import { unpackPrompts } from "../gemini/prompts.ts";
import { pathsFrom } from "../../shared/repoint.ts";
import { unpackState } from "../../shared/state_files.ts";
import { taskEach } from "../../shared/tasks.ts";
import { ownerLine, type QwenSession, subagentsOf } from "./history.ts";
import { bucketOf, chatsIn, filesById, HASHED, inHome, KEYED, placeOf, TRANSCRIPT } from "./layout.ts";
import { pathEdits, transcriptEdits } from "./relink.ts";

export function unpack(store: Store, arrivals: Arrivals<QwenSession>): Task[] {
  return [
    ...taskEach(arrivals.sessions, (arrival) => unpackSession(store, arrival)),
    ...taskEach(arrivals.folders, (arrival) => {
      const { item, to } = arrival, place = placeOf(store, item.kind, to);
      return item.kind === PROMPTS
        ? unpackPrompts(arrival, place, arrivals)
        : unpackState(item, place, [...KEYED, ...HASHED]);
    }),
  ];
}

function unpackSession(store: Store, arrival: ArrivingSession<QwenSession>): Step[] {
  const { item, id, to, replaces, touched } = arrival, transcript = transcriptIn(arrival, TRANSCRIPT);
  if (!ownerLine(transcript)) throw new Error("it is not a Qwen Code session");
  const paths = pathsFrom(item.folder, arrival), write = replaces ? put : addMissing;
  const bucket = replaces?.bucket ?? bucketOf(store, to);
  const chats = chatsIn(bucket, replaces?.archived ?? item.detail?.archived === true);
  // A snapshot finds its turn by a prompt id, which starts with the session's.
  const replace = id === item.id
    ? []
    : ['"sessionId":"', '"sessionId": "', '"parentSessionId": "', '"promptId":"', '"prompt_id":"']
      .map((start): [string, string] => [start + item.id, start + id]);
  const changesOf = (file: PackedFile): Content => ({
    replace,
    edits: file.name.endsWith(".json") ? pathEdits(file, paths) : [],
  });
  const subagents = subagentsOf({ bucket, id }), backups = inHome(store, "file-history", id);
  const path = inside(chats, `${id}.jsonl`), changes = { replace, edits: transcriptEdits(transcript, to, paths) };
  return [
    ...filesUnder(item.files, "companions").filter(([ending]) => ending !== "jsonl" && !ending.includes("/"))
      .flatMap(([ending, file]) => write(inside(chats, `${id}.${ending}`), file, changesOf(file))),
    ...filesUnder(item.files, "subagents").flatMap(([name, file]) =>
      write(inside(subagents, name), file, changesOf(file))
    ),
    ...filesUnder(item.files, "file-history").flatMap(([name, file]) => write(inside(backups, name), file)),
    ...filesById(store, id).flatMap(([name, path]) =>
      item.files.filter((file) => file.name === name).flatMap((file) => write(path, file, { replace }))
    ),
    // Qwen deletes these folders by their own times. It deletes no transcript, whose time tells `--continue` the latest.
    ...touched ? [subagents, backups].map((path): Step => ({ do: "touch", path, mtime: touched })) : [],
    ...replaces ? put(path, transcript, changes) : [create(path, transcript, changes)],
  ];
}
