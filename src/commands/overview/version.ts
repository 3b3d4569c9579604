import { VERSION } from "../../base/version.ts";
import { SYSTEM_NAME } from "../../platform/system_name.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const version: Handler = () => ({
  data: { version: VERSION, platform: SYSTEM_NAME, deno: Deno.version.deno },
  text: () => [`aht ${VERSION} (${SYSTEM_NAME}, Deno ${Deno.version.deno})`],
});
