import type { AgentRemote } from "../../contract/remote.ts";
import { resuming } from "../../shared/far_opening.ts";
import { forBuckets } from "../../shared/far_scripts.ts";
import { dashedName } from "./places.ts";

export const remote: AgentRemote = {
  locate(_store, folder) {
    const key = dashedName(folder);
    return forBuckets(key, folder, "*.jsonl", 'take "$bucket"', key.slice(0, -1));
  },
  travels: /^[^/]+\/[^/]+\//,
  open: (arrival) => ({ command: resuming(arrival) }),
};
