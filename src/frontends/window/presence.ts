export interface Patience {
  /** For the first window. */
  firstMs: number;
  /** After the last one has closed, which a reload also does. */
  lastMs: number;
}

/** Counts the open windows and the work under way, and tells when there has been neither for a while. */
export class Presence {
  private held = 0;
  private timer;

  constructor(private readonly patience: Patience, private readonly onGone: () => void) {
    this.timer = setTimeout(onGone, patience.firstMs);
  }

  hold(): Disposable {
    this.held++;
    clearTimeout(this.timer);
    return {
      [Symbol.dispose]: () => {
        if (--this.held === 0) this.timer = setTimeout(this.onGone, this.patience.lastMs);
      },
    };
  }
}
