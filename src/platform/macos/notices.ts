import { Failure } from "../../base/errors.ts";
import { failedWith } from "../../base/program_failures.ts";
import { findProgram, run } from "../../base/programs.ts";
import { lineFor } from "../../base/shells.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Notices } from "../contract/notices.ts";

// Every value is an argument, so none is ever read as AppleScript. The first keeps the rest from passing for flags.
const NOTICE = `on run {appName, heading, detail}
  display notification detail with title heading
end run`;
const MESSAGE = `on run {appName, address, detail}
  tell application "Messages" to send detail to participant address of (first account whose service type is iMessage)
end run`;
const TIMEOUT_MS = 30_000;

/** Its error does not repeat the arguments, which hold an address and a session's words. */
async function tell(command: string[], env: Environment): Promise<void> {
  const { ok, stderr } = await run(command, { env, timeoutMs: TIMEOUT_MS });
  if (!ok) throw new Failure(failedWith(`${command[0]} failed`, stderr));
}

export const notices: Notices = {
  available: (env) => findProgram("osascript", env) !== undefined,
  show({ heading, text }, env, click) {
    // Only an app can have a notice that acts on a click.
    const app = click && findProgram("terminal-notifier", { PATH: `${env.PATH}:/opt/homebrew/bin:/usr/local/bin` });
    if (!app) return tell(["osascript", "-e", NOTICE, "aht", heading, text], env);
    // It runs the command in launchd's environment, and reads a value that starts with a bracket as a property list.
    const command = lineFor("bash", [
      "/usr/bin/env",
      `PATH=${env.PATH}`,
      `AHT_HOME=${env.AHT_HOME ?? ""}`,
      ...click.command,
    ]);
    return tell([app, "-title", `\\${heading}`, "-message", `\\${text || heading}`, "-execute", command], env);
  },
  message: (recipient, text, env) => tell(["osascript", "-e", MESSAGE, "aht", recipient, text], env),
};
