import type { Launcher } from "../contract/launcher.ts";

/** The flags among an agent's arguments that a resumed session should have again, with their values. */
export function keptFlags(launcher: Launcher, args: readonly string[]): string[] {
  const kept: string[] = [];
  let valuesToKeep = 0;
  for (const word of args) {
    if (word === "--") break;
    if (!word.startsWith("-")) {
      if (valuesToKeep > 0) kept.push(word);
      valuesToKeep--;
      continue;
    }
    const [name] = word.split("=");
    const values = valuesOf(launcher, name);
    if (values !== undefined) kept.push(word);
    valuesToKeep = name === word ? values ?? 0 : 0;
  }
  return kept;
}

/** How many words a flag takes; undefined for a flag that is not kept. */
function valuesOf({ switches, options, lists }: Launcher, flag: string): number | undefined {
  if (lists?.includes(flag)) return Infinity;
  if (options?.includes(flag)) return 1;
  return switches?.includes(flag) ? 0 : undefined;
}
