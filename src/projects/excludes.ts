// The names that are no part of a project's own files. Each pattern is matched against one name, with its case.

/** Made again by a package manager or a build, and often only fit for the machine that made them. */
export const REBUILDABLE = [
  "node_modules",
  ".venv",
  "venv",
  "__pycache__",
  ".tox",
  ".mypy_cache",
  ".pytest_cache",
  ".next",
  "DerivedData",
  ".gradle",
];
export const CLUTTER = [
  "Icon\r",
  ".DS_Store",
  "._*",
  ".Spotlight-V100",
  ".Trashes",
  ".fseventsd",
  "desktop.ini",
  ".directory",
];
export const PARTIAL_FOLDER = ".aht-rsync-partial";
export const OWN = [".aht", ".aht-*.tmp", PARTIAL_FOLDER];

/** Matches one name against patterns whose only wildcard is `*`. */
export function leafPattern(globs: readonly string[]): RegExp {
  return new RegExp(`^(?:${globs.map((glob) => glob.split("*").map(RegExp.escape).join(".*")).join("|")})$`, "s");
}

export async function matcher(globs: readonly string[]): Promise<(leaf: string) => boolean> {
  const { simple = [], rich } = Object.groupBy(globs, (glob) => /[?[{(\\!]/.test(glob) ? "rich" : "simple");
  const pattern = leafPattern(simple);
  const matches = rich && (await import("picomatch")).default(rich, { dot: true });
  return (leaf) => pattern.test(leaf) || Boolean(matches?.(leaf));
}
