import { query } from "../../../commands/contract/work.ts";
import { serve } from "../../mcp/server.ts";
import { mcp } from "./specs.ts";

export const serveMcp = query(mcp, async ({ context }) => {
  await serve(context);
  return { data: null, view: () => [] };
});
