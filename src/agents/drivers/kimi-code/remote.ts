import { posix } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { readText, stat } from "../../../base/files.ts";
import { parseObject } from "../../../base/json.ts";
import { editJsonc } from "../../../base/jsonc.ts";
import { checkoutAround } from "../../shared/checkouts.ts";
import type { AgentRemote } from "../../contract/remote.ts";
import { resumeCommand } from "../../shared/remote_command.ts";
import { namesFolder } from "../../shared/remote_scripts.ts";
import { Catalog } from "./catalog.ts";
import { bucketName, inHome, STATE } from "./layout.ts";

const TRUST = "workspace-trust";

export const remote: AgentRemote = {
  // In git, a session's bucket is that of the main checkout, so any bucket can hold one.
  locate: (_store, folder) =>
    `for file in "$root"/*/*/${STATE}; do
  if [ -f "$file" ] && ${namesFolder(folder)} <"$file"; then take "\${file%/*}"; fi
done`,
  neededForUnpack: "take workspaces.json projects.json",
  catalog({ root }, staging) {
    // The older catalog is left as it is: Kimi Code lists a folder by itself when a session of its root is resumed.
    if (!stat(inHome(staging, "projects.json"))) return undefined;
    const { entries } = new Catalog(staging), staged = readText(inHome(staging, "projects.json"))!;
    const edit = (text: string) => {
      const missing = Object.keys(entries).filter((key) => !parseObject(text)?.projects?.[key]);
      return text ? editJsonc(text, missing.map((key) => ({ at: ["projects", key], value: entries[key] }))) : staged;
    };
    return { path: posix.join(root, "../projects.json"), lock: posix.join(root, "../.projects-write-lock.lock"), edit };
  },
  ownFiles: /^sessions\/(w[dm]_[^/]+\/[^/]+|\.index-dirty)\//,
  signalFiles: /^sessions\/\.index-dirty\//,
  // It has no interactive start with a prompt, and a headless one would approve every tool by itself.
  open: (arrival) => ({
    command: resumeCommand(arrival, [], { typed: true }),
    typeWhen: "context: ",
    typeUnless: "Trust this project",
  }),
  trusts: (store, folder) =>
    [folder, checkoutAround(folder)]
      .some((path) => path && attempt(() => stat(inHome(store, TRUST, bucketName(path))))),
  trustFile: ({ root }, folder) => ({
    path: posix.join(root, "..", TRUST, bucketName(folder)),
    edit: (text) => text || JSON.stringify({ root: folder, trustedAt: Date.now() }),
  }),
};
