import { serve } from "../../frontends/mcp/server.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const mcp: Handler = async (invocation) => {
  await serve(await invocation.context());
  return { data: null, text: () => [] };
};
