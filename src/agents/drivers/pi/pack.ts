import { basename, dirname, join } from "node:path";
import { stat } from "../../../base/files.ts";
import { lines } from "../../../base/lines.ts";
import type { Store } from "../../contract/agent.ts";
import { type Bundle, type PackedFile, packFile, packSession, packTree } from "../../contract/bundle.ts";
import { packState } from "../../shared/state_files.ts";
import { artifactsOf, type PiHistory } from "./history.ts";

export const TRANSCRIPT = "transcript.jsonl";

export const blobFolder = ({ root }: Store): string => join(dirname(root), "blobs");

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
