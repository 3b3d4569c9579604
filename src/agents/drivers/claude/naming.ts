import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { asText } from "../../../base/json.ts";
import { lastLines } from "../../../base/lines.ts";
import type { Naming } from "../../contract/naming.ts";
import type { ClaudeSession } from "./history.ts";
import { TAIL } from "./layout.ts";

export const naming: Naming = {
  isInteractive: (env) => (env.CLAUDE_CODE_ENTRYPOINT ?? "cli") === "cli",
  transcriptOf: (session) => join((session as ClaudeSession).bucket, `${session.id}.jsonl`),
  chosenName(transcript) {
    const records = (attempt(() => lastLines(transcript, TAIL, '"custom-title"')) ?? []).map((line) => line.record());
    return asText(records.find((record) => record?.type === "custom-title")?.customTitle) || undefined;
  },
  hookOutput: (hookEventName, sessionTitle) => ({ hookSpecificOutput: { hookEventName, sessionTitle } }),
};
