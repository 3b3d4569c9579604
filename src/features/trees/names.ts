// Names below a folder: relative, with `/` on every system.

/** A name and the folders above it, innermost first. */
export function* upFrom(name: string): Generator<string> {
  for (let end = name.length; end > 0; end = name.lastIndexOf("/", end - 1)) yield name.slice(0, end);
}

/** The folders above a name, outermost first. */
export function parentsOf(name: string): string[] {
  return upFrom(name).drop(1).toArray().reverse();
}

export function leafOf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}

export function isInGit(name: string): boolean {
  return name.startsWith(".git/") || name.includes("/.git/");
}

/** A name that is not valid UTF-8 is listed with a replacement character, and cannot be opened under it. */
export function isMisspelt(name: string): boolean {
  return name.includes("\ufffd");
}
