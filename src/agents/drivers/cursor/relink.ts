import { dirname, join } from "node:path";
import { readText } from "../../../base/files.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Step } from "../../../plan/steps.ts";
import type { Moves, Store, Task } from "../../contract/agent.ts";
import { setText } from "../../shared/small_files.ts";
import { setAside, taskPerId, taskPerItem } from "../../shared/tasks.ts";
import type { CursorHistory, CursorSession } from "./history.ts";
import { bucketName, META, metaAt, TRANSCRIPT_ENDINGS, transcriptsOf } from "./layout.ts";

function transcriptPaths(store: Store, folder: string, id: string): string[] {
  return folder ? TRANSCRIPT_ENDINGS.map((ending) => join(transcriptsOf(store, folder), id + ending)) : [];
}

const pruneBucket = ({ path }: CursorSession): Step => ({ do: "prune", path: dirname(path) });

/** Transcripts move one by one: the folder above them also holds the mark of trust. */
export function relink(store: Store, _history: CursorHistory, { sessions }: Moves<CursorSession>): Task[] {
  return taskPerId(sessions, (moves) => ({
    steps: [
      ...moves.flatMap(({ item, to }) => {
        const path = join(item.path, META), text = readText(path);
        return text ? setText(path, metaAt(text, to)) : [];
      }),
      ...moveAll(moves.flatMap(({ item: { id, path, folder, slug }, to }) => [
        ...transcriptPaths(store, slug ?? folder, id).map((from, i) => ({
          from,
          to: transcriptPaths(store, to, id)[i],
        })),
        { from: path, to: join(store.root, bucketName(to), id) },
      ])),
      ...moves.map(({ item }) => pruneBucket(item)),
    ],
  }));
}

export function remove(store: Store, _history: CursorHistory, { sessions }: CursorHistory): Task[] {
  return taskPerItem(sessions, (session) => [
    ...setAside(session.path, ...transcriptPaths(store, session.slug ?? session.folder, session.id)),
    pruneBucket(session),
  ]);
}
