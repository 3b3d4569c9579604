/** Grown by less than this since the last collection, the heap is not worth another. */
const SLACK_BYTES = 4 << 20;

type Collector = (options: { type: "major"; execution: "sync"; flavor: "last-resort" }) => void;

let sizeAfterLast = 0;

/**
 * Gives unused memory back to the system. The executable has one set of V8 flags for all commands, so its watcher does by
 * hand what the watcher's own flags do in other builds. Only the executable has `gc`.
 */
export function releaseMemory(): void {
  const { gc } = globalThis as { gc?: Collector };
  if (!gc || Deno.memoryUsage().heapTotal < sizeAfterLast + SLACK_BYTES) return;
  gc({ type: "major", execution: "sync", flavor: "last-resort" });
  sizeAfterLast = Deno.memoryUsage().heapTotal;
}
