import { basename, dirname, join } from "node:path";
import { list, stat } from "../../../base/files.ts";
import { asText } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { transcriptIn } from "../../shared/arriving.ts";
import {
  addMissing,
  type Bundle,
  create,
  filesUnder,
  inside,
  type PackedFile,
  packFile,
  packSession,
  packTree,
  put,
} from "../../contract/bundle.ts";
import { packState, unpackState } from "../../shared/state_files.ts";
import { taskEach } from "../../shared/tasks.ts";
import { artifactsOf, type Dialect, headerOf, MEMORY, memoryOf, type PiHistory, type PiSession } from "./history.ts";
import { flatFolders } from "./places.ts";
import { headerEdits } from "./relink.ts";

const TRANSCRIPT = "transcript.jsonl";

const blobFolder = ({ root }: Store): string => join(dirname(root), "blobs");

export function pack(store: Store, { sessions, folders }: PiHistory): Bundle {
  const hasBlobs = stat(blobFolder(store)) !== undefined;
  return {
    sessions: sessions.map((session) => {
      const files = [
        ...packFile(TRANSCRIPT, session.path, "log"),
        ...packTree("artifacts", artifactsOf(session.path), (name) => name.endsWith(".jsonl") ? "log" : "data"),
      ];
      return packSession(session, [...files, ...hasBlobs ? blobsOf(store, files) : []], {
        file: basename(session.path),
      });
    }),
    folders: folders.map(packState),
  };
}

/** omp keeps images outside the transcript, by their hash. */
function blobsOf(store: Store, files: PackedFile[]): PackedFile[] {
  const hashesIn = (path: string) =>
    lines({ path }, { containing: "blob:sha256:" }).flatMap(({ raw }) => raw.match(/(?<=blob:sha256:)\w{64}/g) ?? []);
  const hashes = files.flatMap(({ role, path }) => role === "log" ? [...hashesIn(path!)] : []);
  return [...new Set(hashes)].flatMap((hash) => packFile(`blobs/${hash}`, join(blobFolder(store), hash)));
}

/** Neither agent deletes sessions by age, so `touched` is not needed, and the mtime still tells `-c` the latest. */
export function unpack(dialect: Dialect, store: Store, { sessions, folders }: Arrivals<PiSession>): Task[] {
  const flat = flatFolders(store).includes(store.root) || list(store.root).some(({ name }) => name.endsWith(".jsonl"));
  const pathOf = ({ item, id, to, replaces }: ArrivingSession<PiSession>) => {
    const name = `${new Date(item.began).toJSON()?.replace(/[:.]/g, "-")}_${id.replace(/[/\\]/g, "-")}.jsonl`;
    return replaces?.path ?? join(store.root, flat ? "" : dialect.keys(store, to)[0], name);
  };
  const parents = new Map(sessions.map((arrival) => [asText(arrival.item.detail?.file), pathOf(arrival)]));

  function unpackSession(arrival: ArrivingSession<PiSession>): Step[] {
    const { item: { files }, id, to, paths, replaces } = arrival, path = pathOf(arrival);
    const transcript = transcriptIn(arrival, TRANSCRIPT), write = replaces ? put : addMissing;
    if (!headerOf(transcript)) throw new Error(`it is not a session of ${dialect.program}`);
    const changes = { edits: headerEdits(transcript, { to, paths, parents, id }) };
    return [
      ...filesUnder(files, "blobs").flatMap(([name, file]) => addMissing(inside(blobFolder(store), name), file)),
      ...filesUnder(files, "artifacts").flatMap(([name, file]) => {
        const edits = file.role === "log" ? headerEdits(file, { to, paths, parents, subagent: true }) : [];
        return write(inside(artifactsOf(path), name), file, edits.length > 0 ? { edits } : {});
      }),
      ...replaces ? put(path, transcript, changes) : [create(path, transcript, changes)],
    ];
  }
  return [
    ...taskEach(sessions, unpackSession),
    ...taskEach(folders, ({ item, to }) => unpackState(item, memoryOf(store, to), MEMORY)),
  ];
}
