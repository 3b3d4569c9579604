import { join, sep } from "node:path";
import { asText } from "../../../base/json.ts";
import { detached, lines, toRaw } from "../../../base/lines.ts";
import type { PathPair } from "../../../base/path_map.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Content, Edit, Step, Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { transcriptIn } from "../../shared/arriving.ts";
import { addMissing, create, filesUnder, inside, type PackedFile, put } from "../../contract/bundle.ts";
import { pathsFrom } from "../../shared/repoint.ts";
import { oneTask, taskEach } from "../../shared/tasks.ts";
import { relocatedLine, repairCheckpoints } from "./checkpoints.ts";
import type { ClaudeHistory, ClaudeSession } from "./history.ts";
import { bucketOf, BY_SESSION_ID, inHome, MEMORY, PROMPTS, TRANSCRIPT } from "./layout.ts";
import { unpackPrompts } from "./prompts.ts";

export function unpack(store: Store, _history: ClaudeHistory, { sessions, folders }: Arrivals<ClaudeSession>): Task[] {
  const memories = folders.filter(({ item }) => item.kind === MEMORY);
  const prompts = folders.filter(({ item }) => item.kind === PROMPTS);
  const memoryMoves = memories.map(({ item, to }) => ({
    from: join(asText(item.detail?.bucket), MEMORY),
    to: join(bucketOf(store, to), MEMORY),
  }));
  return [
    ...taskEach(sessions, (arrival) => unpackSession(store, arrival, memoryMoves)),
    ...taskEach(memories, ({ item, to }) => {
      const memory = join(bucketOf(store, to), MEMORY);
      return filesUnder(item.files, MEMORY).flatMap(([name, file]) => addMissing(inside(memory, name), file));
    }),
    ...oneTask(prompts, () => unpackPrompts(store, prompts, sessions)),
  ];
}

function unpackSession(store: Store, arrival: ArrivingSession<ClaudeSession>, memoryMoves: PathPair[]): Unit {
  const { item, id, to, replaces, touched } = arrival, transcript = transcriptIn(arrival, TRANSCRIPT);
  const target = bucketOf(store, to), bucket = replaces?.bucket ?? target, source = asText(item.detail?.bucket);
  const recorded = asText(item.detail?.recorded), paths = pathsFrom(recorded, arrival);
  // Only the structural mentions: a signed thinking block that names the id must keep its text.
  const replace = id === item.id
    ? []
    : ["sessionId", "session_id"].map((key): [string, string] => [`"${key}":"${item.id}"`, `"${key}":"${id}"`]);
  const storeMoves = [
    { from: join(source, item.id), to: join(target, id) },
    { from: join(source, MEMORY), to: join(target, MEMORY) },
    ...memoryMoves,
  ].filter(({ from, to }) => source && from !== to);

  const changes: Content = {
    replace,
    edits: [
      ...paths.isIdentity ? [] : repairCheckpoints(transcript, paths).edits,
      ...storePathEdits(transcript, storeMoves),
    ].sort((a, b) => a.at - b.at),
    append: recorded === to ? undefined : relocatedLine(id, to),
  };
  const write = replaces ? put : addMissing, path = inside(bucket, `${id}.jsonl`);
  const tree = (prefix: string, folder: string): Step[] =>
    filesUnder(item.files, prefix).flatMap(([name, file]) =>
      write(inside(folder, id, name), file, file.role === "log" ? { replace } : {}, touched)
    );
  return {
    steps: [
      ...tree("session", bucket),
      ...BY_SESSION_ID.flatMap((kind) => tree(kind, inHome(store, kind))),
      ...filesUnder(item.files, "plans").flatMap(([name, file]) =>
        write(inside(inHome(store, "plans"), name), file, {}, touched)
      ),
      // Last, because the transcript is what makes the session exist.
      ...replaces ? put(path, transcript, changes, touched) : [create(path, transcript, changes, touched)],
      ...moveAll([id, `${id}.jsonl`].map((name) => ({ from: join(bucket, name), to: join(target, name) }))),
    ],
    replannable: !replaces,
  };
}

/**
 * A transcript names its large tool results and, in its frozen system prompt, its memory by absolute path. Left alone,
 * a copy would write to the original's memory.
 */
function storePathEdits(transcript: PackedFile, moves: PathPair[]): Edit[] {
  if (moves.length === 0) return [];
  const spelled = (path: string) => toRaw(JSON.stringify(path + sep).slice(1, -1));
  const targets = new Map(moves.map(({ from, to }) => [spelled(from), spelled(to)]));
  const pattern = new RegExp([...targets.keys()].map(RegExp.escape).join("|"), "g");
  return lines(transcript, { containing: JSON.stringify(`${sep}projects${sep}`).slice(1, -1) })
    .filter((line) => line.abridged()?.type === "attachment" || line.raw.includes("persistedOutputPath"))
    .flatMap((line) =>
      line.raw.matchAll(pattern).map(({ 0: old, index }) => ({
        at: line.start + index,
        old: detached(old),
        text: targets.get(old)!,
      }))
    ).toArray();
}
