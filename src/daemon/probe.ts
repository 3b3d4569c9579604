import { dirname, join } from "node:path";
import { attempt } from "../base/errors.ts";
import { makeFolder } from "../base/files.ts";
import { MINUTE } from "../base/time.ts";

const TRY_MS = 1000;
/** Silence is counted in tries and not in seconds, so that a busy or sleeping watcher does not take itself for deaf. */
const TRIES = 5;
const REST_MS = 10 * MINUTE;

/** Writes a file in a watched folder now and then, and tells whether its event arrives. */
export class Probe {
  readonly folder: string;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(dataFolder: string, private readonly onResult: (isHeard: boolean) => void) {
    this.folder = join(dataFolder, "run", "probe");
  }

  start(triesLeft = TRIES): void {
    this.stop();
    if (triesLeft === 0) return this.onResult(false);
    attempt(() => Deno.writeTextFileSync(join(this.folder, "probe"), `${Date.now()}`));
    this.timer = setTimeout(() => this.start(triesLeft - 1), TRY_MS);
  }

  /** The folder, which is made if need be. */
  prepare(): string {
    makeFolder(this.folder);
    return this.folder;
  }

  /** Takes an event, and gives whether it was the probe's. */
  hears(path: string): boolean {
    if (dirname(path) !== this.folder) return false;
    this.stop();
    this.timer = setTimeout(() => this.start(), REST_MS);
    this.onResult(true);
    return true;
  }

  stop(): void {
    clearTimeout(this.timer);
  }
}
