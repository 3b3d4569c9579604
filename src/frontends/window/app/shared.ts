import { useLayoutEffect, useState } from "preact/hooks";

/** A value that several parts of the app show. */
export class Shared<T> {
  private readonly listeners = new Set<(state: [T]) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.listeners) listener([value]);
  }

  /** A hook. */
  use(): T {
    const [, listener] = useState<[T]>();
    useLayoutEffect(() => (this.listeners.add(listener), () => void this.listeners.delete(listener)), []);
    return this.value;
  }
}
