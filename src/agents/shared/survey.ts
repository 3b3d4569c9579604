import { isAbsent, messageOf } from "../../base/errors.ts";

/** Reads one part of a store. If that fails the rest still counts, and `problems` says what was passed over. */
export function surveying<T>(problems: string[], path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!isAbsent(error)) problems.push(`${path} could not be read: ${messageOf(error)}`);
  }
}

/** Groups items that are connected through shared keys, keeping their order. */
export function connected<T>(items: readonly T[], keysOf: (item: T) => string[]): T[][] {
  const leaders = new Map<string, string>();
  const leaderOf = (key: string): string => {
    while (leaders.has(key)) key = leaders.get(key)!;
    return key;
  };
  for (const item of items) {
    const [first, ...rest] = new Set(keysOf(item).map(leaderOf));
    for (const key of rest) leaders.set(key, first);
  }
  return [...Map.groupBy(items, (item) => leaderOf(keysOf(item)[0])).values()];
}
