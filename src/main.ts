import { processTerminal } from "./frontends/cli/terminal.ts";
import { run } from "./frontends/cli/run.ts";
import { prepareProcess } from "./platform/start.ts";

/** What the desktop starts, and what then looks for agents and other programs. */
const DESKTOP_COMMANDS = ["window", "tray", "watch", "link", "folder-action"];

if (Deno.build.standalone) prepareProcess();
const terminal = processTerminal();
const args = Deno.args.length > 0 ? Deno.args : (await import("./frontends/cli/bare_start.ts")).bareArguments(terminal);
if (DESKTOP_COMMANDS.includes(args[0])) {
  const PATH = await (await import("./platform/login_path.ts")).loginPath(terminal.env);
  if (PATH) terminal.env = { ...terminal.env, PATH };
}
Deno.exit(await run(args, terminal));
