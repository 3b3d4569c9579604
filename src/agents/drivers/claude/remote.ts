import { attempt } from "../../../base/errors.ts";
import { lstat, readText } from "../../../base/files.ts";
import { parseObject } from "../../../base/json.ts";
import { editJsonc } from "../../../base/jsonc.ts";
import { lines } from "../../../base/lines.ts";
import { ancestry } from "../../../base/typed_path.ts";
import { isRepository } from "../../shared/checkouts.ts";
import { resumeCommand } from "../../shared/remote_command.ts";
import { forBuckets } from "../../shared/remote_scripts.ts";
import type { AgentRemote } from "../../contract/remote.ts";
import { bucketName, BY_SESSION_ID, configFile, inHome, TAIL, TRANSCRIPT } from "./layout.ts";

const BUCKET = `take "$bucket"
    for file in "$bucket"/*.jsonl; do
      id=\${file##*/}; id=\${id%.jsonl}
      take ${BY_SESSION_ID.map((kind) => `${kind}/"$id"`).join(" ")}
      [ -d plans ] && [ -f "$file" ] || continue
      slug=$(tail -c ${TAIL} "$file" | grep -o '"slug":"[a-z0-9-]*"' | tail -n 1 | cut -d '"' -f 4)
      [ -z "$slug" ] || take plans/"$slug".md plans/"$slug"-agent-*
    done`;

export const remote: AgentRemote = {
  locate(store, folder) {
    const key = bucketName(store, folder);
    return forBuckets(key, folder, "*.jsonl", BUCKET, key.slice(0, 200));
  },
  ownFiles: /^[^/]+\/(?!.*\.lock$)/,
  // Without its bucket, `unpack` leaves paths into the store as they are, and does not point them at the staging store.
  outbound: (session) => ({ ...session, detail: { ...session.detail, bucket: "" } }),
  isTaken: (name, store) => name.startsWith("plans/") && lstat(inHome(store, name)) !== undefined,
  open(arrival) {
    const { settings, session } = arrival, transcript = session?.files.find(({ name }) => name === TRANSCRIPT);
    // A system prompt that is frozen in the transcript names this machine's folders, the one for memory among them.
    const frozen = transcript && lines(transcript, { containing: '"prompt_snapshot"' }).some(() => true);
    const flags = [
      ...frozen ? ["--system-prompt-snapshot", "off"] : [],
      ...arrival.name ? [`--name=${arrival.name}`] : [],
      ...settings.handover_claude_args,
      ...settings.handover_remote_control ? ["--remote-control"] : [],
    ];
    return { command: resumeCommand(arrival, flags), env: { DISABLE_AUTOUPDATER: "1" } };
  },
  trusts(store, folder) {
    const projects = parseObject(attempt(() => readText(configFile(store))))?.projects;
    // A trusted parent covers plain subfolders, and not a repository inside it.
    for (const path of ancestry(folder)) {
      if (projects?.[path]?.hasTrustDialogAccepted === true) return true;
      if (isRepository(path)) break;
    }
    return false;
  },
  trustFile({ home, env }, folder) {
    const path = `${env.CLAUDE_CONFIG_DIR || home}/.claude.json`;
    const change = { at: ["projects", folder, "hasTrustDialogAccepted"], value: true };
    return { path, lock: `${path}.lock`, edit: (text) => editJsonc(text, [change]) };
  },
  liveFiles: "take sessions/*.json",
  install: (version) => ["claude", "install", version],
};
