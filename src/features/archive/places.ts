import type { Context, RecordedPlace } from "../../projects/context.ts";
import { Archive } from "./snapshots.ts";

/** Where each tracked project was at its latest backup. */
export function archivedPlaces(context: Context): RecordedPlace[] {
  const archive = new Archive(context);
  return [...archive.times.keys()].flatMap((key) => {
    const [newest] = archive.snapshots([key]);
    return newest?.project === undefined ? [] : [{ project: newest.project, folder: newest.folder, at: newest.at }];
  });
}
