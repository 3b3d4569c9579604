import { join } from "node:path";
import type { HookFacts } from "../../hook_facts.ts";
import { hooks as successor } from "../kimi-code/hooks.ts";

export const hooks: HookFacts = {
  ...successor,
  files: ({ home, env }) => [join(env.KIMI_SHARE_DIR || join(home, ".kimi"), "config.toml")],
};
