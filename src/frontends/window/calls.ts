import * as v from "valibot";
import { AGENTS } from "../../agents/mod.ts";
import { BadInput, Refused } from "../../base/errors.ts";
import { SETTINGS } from "../../base/settings.ts";
import { VERSION } from "../../base/version.ts";
import { startWorker } from "../../base/workers.ts";
import { agentCommands } from "../../features/setup/shell_init.ts";
import { openInTerminal } from "../../features/terminals/open.ts";
import { type Context, createContext } from "../../projects/context.ts";
import type { About, Answer, CommandCall, Passage } from "./protocol.ts";
import { type Report, Workers } from "./workers.ts";

/** What the window needs from the command line. */
export interface Commands {
  declared: readonly string[];
  /** Starts a worker that answers a CommandCall. */
  startRunner(): Worker;
}

/** Not those that never end, take over a terminal, or remove aht. */
const ALLOWED = `adopt attach backends backup bind board changes checkpoint checkup config doctor forget goto guide
  handover journal loose-ends mirror night-shift projects prune reclaim reconcile remote report restore resume-here
  rollback rules search second-opinion secrets sessions setup share start status switch sync tag tidy undo workspace`
  .split(/\s+/);

const WORDS = v.object({ words: v.pipe(v.array(v.string()), v.minLength(1)) });
const READING = v.object({
  agent: v.string(),
  session: v.string(),
  from: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  find: v.optional(v.string()),
  fresh: v.optional(v.boolean()),
});

/** All that the app can ask for. */
export class Calls {
  private projects: About["projects"];
  private readonly commands: string[];
  private readonly runners: Workers<CommandCall, Answer>;
  private readonly readers = new Workers<unknown, Passage>(() => startWorker("frontends/window/reader_worker.ts"));

  constructor(private readonly context: Context, { declared, startRunner }: Commands) {
    this.commands = ALLOWED.filter((name) => declared.includes(name));
    this.runners = new Workers(startRunner);
  }

  about(): About {
    return {
      projects: this.projects,
      version: VERSION,
      home: this.context.home,
      commands: this.commands,
      agents: AGENTS.map(({ name, label, look }) => ({ name, label, color: look.color })),
      settings: Object.entries(SETTINGS).map(([name, { meaning, kind }]) => ({ name, meaning, expects: kind.expects })),
    };
  }

  /** Throws Failure. */
  answer(name: string, body: unknown, report?: Report): Promise<unknown> {
    const { env, home } = this.context;
    if (name === "run") return this.run(v.parse(WORDS, body).words, report);
    if (name === "resume") return this.resume(v.parse(WORDS, body).words, report);
    if (name === "installed") return Promise.resolve([...agentCommands(this.context).keys()]);
    if (name === "read") return this.readers.call({ ...v.parse(READING, body), env, cwd: home });
    throw new BadInput(`There is no call ${name}.`);
  }

  private async run(words: string[], report?: Report): Promise<Answer> {
    if (!this.commands.includes(words[0])) throw new Refused(`The window does not run aht ${words[0]}.`);
    const answer = await this.runners.call({ words, env: this.context.env }, report);
    if (words[0] === "projects") this.projects = answer.data as About["projects"];
    return answer;
  }

  /** What `resume-here` does in its own terminal happens in a new one. */
  private async resume([, ...words]: string[], report?: Report): Promise<Answer> {
    const answer = await this.run(["resume-here", "--print", ...words], report), { env, home } = this.context;
    const { project, command } = answer.data as { project: string; command: string[] };
    const { opened, terminal, line, problem } = await openInTerminal(createContext(env, home), {
      folder: project,
      command,
    });
    const text = opened
      ? `The session is open in ${terminal}.`
      : `${problem ?? "No terminal was found to open it in."} Run this in one:\n\n${line}`;
    // All but its last line, which is the command, are warnings.
    return { ...answer, data: { opened }, text: answer.text.replace(/.*\n$/, "") + text };
  }

  [Symbol.dispose](): void {
    for (const workers of [this.runners, this.readers]) workers[Symbol.dispose]();
  }
}
