import { processTerminal } from "./frontends/cli/terminal.ts";
import { run } from "./frontends/cli/run.ts";
import { prepareProcess } from "./platform/start.ts";

if (Deno.build.standalone) prepareProcess();
const terminal = processTerminal();
const args = Deno.args.length > 0 ? Deno.args : (await import("./frontends/cli/bare_start.ts")).bareArguments(terminal);
Deno.exit(await run(args, terminal));
