import { join } from "node:path";
import { writeAtomic } from "../../../base/files.ts";
import { jsonLines } from "../../../base/json.ts";
import type { Sample } from "../../contract/agent.ts";
import type { Store } from "../../contract/store.ts";
import { bucketOf } from "./layout.ts";

export function writeSample(store: Store, folder: string, prompt: string): Sample {
  const id = crypto.randomUUID();
  const transcriptIn = (folder: string) => join(bucketOf(store, folder), `${id}.jsonl`);
  const record = {
    type: "user",
    uuid: crypto.randomUUID(),
    parentUuid: null,
    sessionId: id,
    cwd: folder,
    timestamp: new Date().toISOString(),
    message: { role: "user", content: prompt },
  };
  writeAtomic(transcriptIn(folder), jsonLines([record]), { durable: false });
  return { id, transcriptIn };
}
