import type { AgentRemote } from "../../contract/remote.ts";
import { resumeCommand } from "../../shared/remote_command.ts";
import { forBuckets } from "../../shared/remote_scripts.ts";
import { keyOf } from "./layout.ts";

const BUCKET = `take "$bucket"
    for file in "$bucket"/chats/*.jsonl; do
      id=\${file##*/}; id=\${id%.jsonl}
      take file-history/"$id" todos/"$id".json plans/"$id".md
    done`;

export const remote: AgentRemote = {
  locate: (store, folder) => forBuckets(keyOf(store, folder), folder, "chats/*.jsonl", BUCKET),
  ownFiles: /^(projects|file-history|todos|plans)\//,
  open: (arrival) => ({ command: resumeCommand(arrival) }),
};
