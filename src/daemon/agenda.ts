type Work = () => unknown;

/** Runs work one piece at a time, each when it is due. With nothing due it costs nothing. */
export class Agenda {
  private readonly planned = new Map<Work, { due: number; timer: ReturnType<typeof setTimeout> }>();
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Plans work, unless it is planned sooner already. A stream of events therefore never puts it off. */
  within(delayMs: number, work: Work): void {
    const due = performance.now() + delayMs;
    const earlier = this.planned.get(work);
    if (this.closed || (earlier && earlier.due <= due)) return;
    clearTimeout(earlier?.timer);
    const begin = () => {
      this.planned.delete(work);
      return this.closed || work();
    };
    const timer = setTimeout(() => this.queue = this.queue.then(begin).catch(this.onError), delayMs);
    this.planned.set(work, { due, timer });
  }

  /** Drops what is planned, and waits for the piece that is running. */
  async close(): Promise<void> {
    this.closed = true;
    for (const { timer } of this.planned.values()) clearTimeout(timer);
    await this.queue;
  }
}
