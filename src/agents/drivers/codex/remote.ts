import { parse } from "smol-toml";
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/files.ts";
import { type Foreign, jsonLines } from "../../../base/json.ts";
import { shellWord } from "../../../base/text.ts";
import { VERSION } from "../../../base/version.ts";
import { checkoutAround } from "../../shared/checkouts.ts";
import { resumeCommand } from "../../shared/remote_command.ts";
import { namesFolder } from "../../shared/remote_scripts.ts";
import type { AgentRemote } from "../../contract/remote.ts";
import { inHome } from "./layout.ts";

export const remote: AgentRemote = {
  locate: (_store, folder) =>
    `find "$root" archived_sessions -name 'rollout-*.jsonl' 2>/dev/null | while IFS= read -r file; do
  if head -n 1 "$file" | ${namesFolder(folder)}; then take "$file"; fi
done`,
  ownFiles: /\/rollout-/,
  // In a home that is in use, a new file stays out of the picker until a listing has scanned for it.
  announce(folders) {
    const sourceKinds = ["cli", "vscode", "exec"];
    const requests = jsonLines([
      { id: 0, method: "initialize", params: { clientInfo: { name: "aht", version: VERSION } } },
      { method: "initialized" },
      ...folders.map((cwd, i) => ({ id: i + 1, method: "thread/list", params: { cwd, sourceKinds, limit: 1000 } })),
    ]);
    return `if ls state_*.sqlite >/dev/null 2>&1 && as_user && has codex && replies=$(mktemp); then
  {
    printf %s ${shellWord(requests)}; n=0
    until [ "$(grep -c '^{"id":' "$replies")" -gt ${folders.length} ] || [ $((n += 1)) -gt 200 ]; do sleep 0.1; done
  } | codex app-server >"$replies" 2>/dev/null
  rm -f "$replies"
fi`;
  },
  open(arrival) {
    const trust = `projects={${JSON.stringify(arrival.folder)}={trust_level="trusted"}}`;
    // Any -c also keeps the session out of the shared background server, so that it ends with its terminal.
    const overrides = ["check_for_update_on_startup=false", ...arrival.trusted ? [trust] : []];
    return { command: resumeCommand(arrival, overrides.flatMap((override) => ["-c", override])) };
  },
  trusts(store, folder) {
    const config: Foreign = attempt(() => parse(readText(inHome(store, "config.toml")) ?? ""));
    const level = [folder, checkoutAround(folder)].map((path) => config?.projects?.[path!]?.trust_level)
      .find(Boolean);
    return level === "trusted";
  },
};
