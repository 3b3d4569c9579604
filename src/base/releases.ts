/** Orders releases such as `1.10.0` by their numbers. */
export function compareReleases(a: string, b: string): number {
  const [first, second] = [a, b].map((version) => version.split(".").map((part) => parseInt(part)));
  return first.map((part, i) => part - second[i]).find(Boolean) ?? 0;
}
