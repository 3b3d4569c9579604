import { join } from "node:path";
import { list } from "../../../base/files.ts";
import { asText } from "../../../base/json.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import { transcriptIn } from "../../shared/arriving.ts";
import { addMissing, create, filesUnder, inside, put } from "../../contract/bundle.ts";
import { unpackState } from "../../shared/state_files.ts";
import { taskEach } from "../../shared/tasks.ts";
import { artifactsOf, type Dialect, headerOf, MEMORY, memoryOf, type PiSession } from "./history.ts";
import { flatFolders } from "./places.ts";
import { headerEdits } from "./relink.ts";
import { blobFolder, TRANSCRIPT } from "./pack.ts";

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
