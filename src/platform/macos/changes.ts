import { dirname, join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list, stampOf, stat } from "../../base/files.ts";
import type { Spelling } from "../../base/spelling.ts";
import { ancestry, realPath } from "../../base/typed_path.ts";
import type { ChangeListener } from "../contract/changes.ts";
import { openStream } from "./fs_events.ts";
import { subscriptionsFor } from "./subscriptions.ts";

/** The system has room for about a thousand streams, which all programs share. */
const MOST_STREAMS = 16;
const FILE_POLL_MS = 1000;
/** Another name of the disk that holds `/Users`. */
const DATA_VOLUME = /^\/System\/Volumes\/Data(?=\/)/;

/** A watched folder: as the caller names it, and as events do. */
interface Watched {
  asked: string;
  real: string;
}

/** Below a deep watch, only links directly in the watched folder are followed. */
function linkedFolders(folder: string): string[] {
  const links = (attempt(() => list(folder)) ?? []).filter(({ isSymlink }) => isSymlink);
  return links.map(({ name }) => join(folder, name)).filter((path) => attempt(() => stat(path)?.isDirectory));
}

/** FSEvents reports a write only once the file is closed, and some agents keep their transcript open. */
function pollFile(path: string, listener: ChangeListener): Disposable {
  const stamp = () => attempt(() => stampOf(Deno.statSync(path)));
  let last = stamp();
  const timer = setInterval(() => {
    const before = last;
    last = stamp();
    if (last !== before) listener.changed(path, false);
  }, FILE_POLL_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** Passes on the events that concern a watched folder, under the caller's name for it. */
function filterFor(spelling: Spelling, watched: Watched[], deep: boolean, listener: ChangeListener) {
  const byKey = Map.groupBy(watched, ({ real }) => spelling.key(real));
  return (reported: string, structural: boolean): void => {
    const path = reported.replace(DATA_VOLUME, "");
    for (const folder of deep ? ancestry(path) : [path, dirname(path)]) {
      for (const { asked, real } of byKey.get(spelling.key(folder)) ?? []) {
        listener.changed(spelling.rebase(path, real, asked), structural);
      }
    }
  };
}

export function watchByFsEvents(
  { spelling, home }: { spelling: Spelling; home: string },
  paths: readonly string[],
  deep: boolean,
  listener: ChangeListener,
): Disposable {
  const { folders = [], files = [] } = Object.groupBy(
    paths,
    (path) => Deno.statSync(path).isDirectory ? "folders" : "files",
  );
  const linked = deep ? folders.flatMap(linkedFolders) : [];
  const watched = [...folders, ...linked].map((asked) => ({ asked, real: realPath(asked) }));
  const subscriptions = subscriptionsFor(spelling, realPath(home), watched.map(({ real }) => real));
  if (subscriptions.length > MOST_STREAMS) throw new Error(`they lie in more than ${MOST_STREAMS} separate places`);

  using held = new DisposableStack();
  const changed = filterFor(spelling, watched, deep, listener);
  for (const { folder, excluded } of subscriptions) {
    held.use(openStream(folder, excluded, { changed, unknown: () => listener.unknown() }));
  }
  for (const file of files) held.use(pollFile(file, listener));
  return held.move();
}
