import type { AgentRemote } from "../../contract/remote.ts";
import { resumeCommand } from "../../shared/remote_command.ts";
import { forBuckets } from "../../shared/remote_scripts.ts";
import { dashedName } from "./places.ts";

export const remote: AgentRemote = {
  locate(_store, folder) {
    const key = dashedName(folder);
    return forBuckets(key, folder, "*.jsonl", 'take "$bucket"', key.slice(0, -1));
  },
  ownFiles: /^[^/]+\/[^/]+\//,
  open: (arrival) => ({ command: resumeCommand(arrival) }),
};
