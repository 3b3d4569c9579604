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
