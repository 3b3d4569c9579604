import { processTerminal } from "./frontends/cli/terminal.ts";
import { run } from "./frontends/cli/run.ts";

const terminal = processTerminal();
const args = Deno.args.length > 0 ? Deno.args : (await import("./frontends/cli/bare_start.ts")).bareArguments(terminal);
Deno.exit(await run(args, terminal));
