import { posix } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/files.ts";
import { asList } from "../../../base/json.ts";
import { editJsonc, parseJsonc } from "../../../base/jsonc.ts";
import type { AgentRemote } from "../../contract/remote.ts";
import { resumeCommand } from "../../shared/remote_command.ts";
import { namesFolder } from "../../shared/remote_scripts.ts";
import { EVENTS, inHome } from "./layout.ts";

const CONFIG = "config.json";

const trustedIn = (text: string): string[] => asList(parseJsonc(text, CONFIG).trustedFolders);

export const remote: AgentRemote = {
  // By the transcript's opening record, since YAML has many ways to spell a path.
  locate: (_store, folder) =>
    `for file in "$root"/*/${EVENTS}; do
  if head -n 1 "$file" 2>/dev/null | ${namesFolder(folder)}; then take "\${file%/*}"; fi
done`,
  // A session that was sent began in another folder, and gets more files there.
  folderOf: (name) => name.split("/", 2).join("/"),
  ownFiles: /^session-state\//,
  open: (arrival) => ({ command: resumeCommand(arrival) }),
  trusts: (store, folder) =>
    store.env.COPILOT_ALLOW_ALL === "true" ||
    Boolean(
      attempt(() =>
        trustedIn(readText(inHome(store, CONFIG)) ?? "").some((path) => store.platform.spelling.contains(path, folder))
      ),
    ),
  trustFile: ({ root }, folder) => ({
    path: posix.join(root, "..", CONFIG),
    edit: (text) =>
      trustedIn(text).includes(folder)
        ? text
        : editJsonc(text, [{ at: ["trustedFolders"], value: [...trustedIn(text), folder] }]),
  }),
};
