import { dirname, join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/files.ts";
import { parseJsonc } from "../../../base/jsonc.ts";
import { shellWord } from "../../../base/text.ts";
import { ancestry } from "../../../base/typed_path.ts";
import type { AgentRemote } from "../../contract/remote.ts";
import { resumeCommand } from "../../shared/remote_command.ts";
import { MARKER } from "./layout.ts";

/** Whether a `trustedFolders.json` covers a folder. The innermost entry counts. */
function isListedAsTrusted(file: string, folder: string): boolean {
  const entries = Object.entries(attempt(() => parseJsonc(readText(file) ?? "", file)) ?? {});
  const levels = new Map(entries.map(([path, level]) => [level === "TRUST_PARENT" ? dirname(path) : path, level]));
  return /^TRUST_/.test(`${ancestry(folder).map((path) => levels.get(path)).find(Boolean)}`);
}

export const remote: AgentRemote = {
  locate: (_store, folder) =>
    `for marker in "$root"/*/${MARKER}; do
  case $(cat "$marker" 2>/dev/null)/ in ${shellWord(`${folder}/`)}*) take "\${marker%/*}";; esac
done`,
  // A folder's name in the store is allocated, so `unpack` has to know which are taken there.
  neededForUnpack: `take projects.json "$root"/*/${MARKER} history/*/${MARKER}`,
  ownFiles: /^tmp\/[^/]+\/(?!logs\.json$|shell_history$)/,
  // A prompt on the command line would reach the model without the history.
  open: (arrival) => ({
    command: resumeCommand(arrival, arrival.trusted ? ["--skip-trust"] : [], { typed: true }),
    typeWhen: "Type your message",
    typeUnless: "trust the files|Resuming session",
  }),
  trusts: ({ root, env }, folder) =>
    env.GEMINI_CLI_TRUST_WORKSPACE === "true" || isListedAsTrusted(join(dirname(root), "trustedFolders.json"), folder),
};
