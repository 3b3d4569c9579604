import { join } from "node:path";
import type { Hooks } from "../../contract/hooks.ts";
import { hooks as successor } from "../kimi-code/hooks.ts";

export const hooks: Hooks = {
  ...successor,
  addContext: undefined,
  files: ({ home, env }) => [join(env.KIMI_SHARE_DIR || join(home, ".kimi"), "config.toml")],
};
