import { VERSION } from "../../base/version.ts";
import { SYSTEM_NAME } from "../../platform/system_name.ts";
import { lightQuery } from "../contract/work.ts";
import { version } from "./specs.ts";

export const showVersion = lightQuery(version, () => ({
  data: { version: VERSION, platform: SYSTEM_NAME, deno: Deno.version.deno },
  view: () => `aht ${VERSION} (${SYSTEM_NAME}, Deno ${Deno.version.deno})`,
}));
