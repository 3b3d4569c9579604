import { join } from "node:path";
import { attempt } from "../../src/base/errors.ts";
import { makeFolder } from "../../src/base/files.ts";
import { deno } from "./deno.ts";
import { denoCache } from "./sandbox.ts";

/** Something to time. `before` runs ahead of each try, off the clock. */
export interface Timed {
  run(): unknown;
  before?(): unknown;
}

/** A scratch home, with an environment that names nothing of the machine's. */
export class BenchHome {
  readonly env: Record<string, string>;

  constructor(readonly dir: string, readonly program: string, cache: string) {
    makeFolder(dir);
    this.env = {
      HOME: dir,
      PATH: "/usr/bin:/bin",
      TMUX_TMPDIR: dir,
      DENO_DIR: cache,
      DENO_NO_UPDATE_CHECK: "1",
      AHT_DENO: Deno.execPath(),
      ...Deno.build.os === "windows" && { SystemRoot: Deno.env.get("SystemRoot")!, TEMP: dir },
    };
  }

  /** Runs a program to its end and gives its output. Throws unless it succeeds. */
  exec([program, ...args]: string[], options: Deno.CommandOptions = {}): string {
    const command = new Deno.Command(program, {
      args,
      cwd: this.dir,
      clearEnv: true,
      ...options,
      env: { ...this.env, ...options.env },
    });
    const { success, stdout, stderr } = command.outputSync(), text = new TextDecoder();
    if (!success) throw new Error(`${program} ${args.join(" ")} failed:\n${text.decode(stderr)}${text.decode(stdout)}`);
    return text.decode(stdout);
  }

  aht(...args: string[]): string {
    return this.exec([this.program, ...args]);
  }

  /** Runs a program like `exec`, and gives the most memory that it held, in bytes. Without /proc that is 0. */
  async peakMemory([program, ...args]: string[], { fails = false } = {}): Promise<number> {
    const options = { args, cwd: this.dir, env: this.env, clearEnv: true };
    const child = new Deno.Command(program, { ...options, stdin: "null", stdout: "null", stderr: "piped" }).spawn();
    let peak = 0;
    const timer = setInterval(() => {
      const kB = attempt(() => Deno.readTextFileSync(`/proc/${child.pid}/status`))?.match(/VmHWM:\s*(\d+)/)?.[1];
      peak = Math.max(peak, Number(kB ?? 0) * 1024);
    }, 25);
    const { success, stderr } = await child.output();
    clearInterval(timer);
    if (!success && !fails) {
      throw new Error(`${program} ${args.join(" ")} failed:\n${new TextDecoder().decode(stderr)}`);
    }
    return peak;
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** What a suite in tasks/bench works with. */
export class Bench {
  missed = 0;
  private readonly corpora = new Map<number, BenchHome>();

  private constructor(
    readonly work: string,
    readonly program: string,
    readonly seed: number,
    private readonly cache: string,
  ) {}

  static async start(work: string, program: string, seed: number): Promise<Bench> {
    Deno.writeTextFileSync(join(work, "empty.js"), "");
    return new Bench(work, program, seed, await denoCache());
  }

  home(name: string): BenchHome {
    return new BenchHome(join(this.work, name), this.program, this.cache);
  }

  /** A home with made-up, adopted history of this size. Suites share it, so leave its stores as they were. */
  async corpus(mb: number): Promise<BenchHome> {
    if (!this.corpora.has(mb)) {
      const home = await this.untrackedCorpus(mb, `corpus-${mb}`);
      home.aht("adopt", "--apply");
      this.corpora.set(mb, home);
    }
    return this.corpora.get(mb)!;
  }

  async untrackedCorpus(mb: number, name: string): Promise<BenchHome> {
    const home = this.home(name);
    await deno("run", "-A", "tests/support/make_corpus.ts", home.dir, "--mb", `${mb}`, "--seed", `${this.seed}`);
    return home;
  }

  /** Deno's start-up, which is the peer of everyday commands. */
  emptyScript(home: BenchHome): Timed {
    return { run: () => home.exec([Deno.execPath(), "run", "--no-config", join(this.work, "empty.js")]) };
  }

  /** Times aht and a peer in turn, so that both meet the same load, and reports the ratio of their medians. */
  async compare(
    name: string,
    ours: Timed,
    peer: Timed,
    { target = Infinity, runs = 21, warmUps = 2 } = {},
  ): Promise<void> {
    const times: number[][] = [[], []];
    for (let i = -warmUps; i < runs; i++) {
      for (const [side, { before, run }] of [ours, peer].entries()) {
        await before?.();
        const start = performance.now();
        await run();
        if (i >= 0) times[side].push(performance.now() - start);
      }
    }
    const [a, b] = times.map(median);
    this.report(name, a / b, target, "×", `${a.toFixed(1)} ms against ${b.toFixed(1)} ms`);
  }

  /** Prints a figure against the most that it may be. */
  report(name: string, value: number, target: number, unit: string, detail = ""): void {
    const verdict = target === Infinity ? "" : `${value <= target ? "met" : "MISSED"}: ${target} ${unit}`;
    if (value > target) this.missed++;
    console.log(`  ${name.padEnd(52)} ${`${value.toFixed(2)} ${unit}`.padStart(10)}  ${verdict.padEnd(16)} ${detail}`);
  }
}
