import type { Environment } from "../../base/typed_path.ts";
import { startWorker } from "../../base/workers.ts";
import type { Invocation, Manner, OnStep, Reply } from "./protocol.ts";
import { Workers } from "./workers.ts";

export interface Caller {
  frontend: "window" | "tray";
  env: Environment;
  home: string;
}

export type RunnerCall = Caller & Invocation & Manner;

/** The command runner, in workers. */
export class Runner {
  private readonly workers: Workers<RunnerCall, Reply>;

  /** An idle worker answers sooner than a new one, and takes memory. */
  constructor(private readonly caller: Caller, keptIdle: number) {
    this.workers = new Workers(() => startWorker("frontends/calls/runner_worker.ts"), keptIdle);
  }

  /** Throws Failure. */
  call<Data>(invocation: Invocation<Data>, manner: Manner = {}, onStep?: OnStep): Promise<Reply<Data>> {
    return this.workers.call({ ...invocation, ...manner, ...this.caller }, onStep) as Promise<Reply<Data>>;
  }

  [Symbol.dispose](): void {
    this.workers[Symbol.dispose]();
  }
}
