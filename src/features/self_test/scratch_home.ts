import { join } from "node:path";
import { attempt, Failure } from "../../base/errors.ts";
import { makeFolder, writeAtomic } from "../../base/files.ts";
import { type Foreign, parseObject } from "../../base/json.ts";
import { retry } from "../../base/locks.ts";
import { definedVariables, run } from "../../base/programs.ts";
import { type Environment, realPath } from "../../base/typed_path.ts";
import { endChild } from "../../platform/children.ts";
import { type Context, createContext } from "../../projects/context.ts";

/** What a program needs to start. Nothing that names a store, a terminal or a desktop is passed on. */
const PASSED_ON = /^(PATH|PATHEXT|SystemRoot|ComSpec|TEMP|TMP|TMPDIR|LANG|LC_\w+|DENO_\w+|AHT_DENO)$/i;
const NO_SIDE_WORK = { AHT_NO_BACKUP: "1", AHT_NO_CHECKPOINT: "1", AHT_NO_ICONS: "1", AHT_NO_NOTIFY: "1" };
const SETTINGS = { move_policy: "apply", spotlight: false, workspace_save_minutes: 0 };
const COMMAND_TIMEOUT_MS = 60_000;
const REMOVAL_WAIT_MS = 5000;

/** A temporary home in which aht runs as a program, and meets none of the user's own files. */
export class ScratchHome implements AsyncDisposable {
  readonly folder: string = realPath(Deno.makeTempDirSync({ prefix: "aht-self-test-" }));
  readonly context: Context;
  private readonly children = new Set<Deno.ChildProcess>();
  private readonly interrupts = new AbortController();
  private readonly interrupt = () => this.interrupts.abort(new Failure("It was interrupted."));
  /** Ctrl-C ends the programs in the home. Ending aht itself would leave the folder behind. */
  readonly interruption: AbortSignal = this.interrupts.signal;

  constructor(private readonly program: string[], userEnv: Environment) {
    const { folder } = this;
    Deno.addSignalListener("SIGINT", this.interrupt);
    const passedOn = Object.entries(userEnv).filter(([name]) => PASSED_ON.test(name));
    const places = { HOME: folder, USERPROFILE: folder, AHT_HOME: join(folder, ".aht") };
    this.context = createContext({ ...Object.fromEntries(passedOn), ...places, ...NO_SIDE_WORK }, folder);
    makeFolder(join(folder, "code"));
    writeAtomic(this.context.configFile, JSON.stringify(SETTINGS), { durable: false });
  }

  /** Runs a command, and gives its JSON. Throws Failure unless it succeeds. */
  async aht(...args: string[]): Promise<Foreign> {
    const options = {
      env: this.context.env,
      cwd: this.folder,
      timeoutMs: COMMAND_TIMEOUT_MS,
      signal: this.interruption,
    };
    const { ok, code, stdout, stderr } = await run([...this.program, ...args, "--json"], options);
    if (!ok) throw new Failure(`aht ${args[0]} ended with ${code ?? "no code"}: ${stderr.trim()}`);
    return parseObject(stdout);
  }

  /** Starts a command with all of its streams piped. It is ended with the home. */
  start(args: string[]): Deno.ChildProcess {
    this.interruption.throwIfAborted();
    const [program, ...before] = this.program;
    const child = new Deno.Command(program, {
      args: [...before, ...args],
      cwd: this.folder,
      env: definedVariables(this.context.env),
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      signal: AbortSignal.any([this.interruption, AbortSignal.timeout(COMMAND_TIMEOUT_MS)]),
    }).spawn();
    this.children.add(child);
    child.status.then(() => this.children.delete(child));
    return child;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.children].map((child) => endChild(this.context, child)));
    await retry(REMOVAL_WAIT_MS, () => attempt(() => (Deno.removeSync(this.folder, { recursive: true }), true)));
    Deno.removeSignalListener("SIGINT", this.interrupt);
  }
}
