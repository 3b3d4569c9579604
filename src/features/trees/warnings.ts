export function overtakenWarning(overtaken: readonly string[]): string {
  return `Edits overtook this checkpoint. It may not show the state before them for: ${some(overtaken)}.`;
}

/** A few names for a sentence. */
export function some(names: readonly string[], most = 8): string {
  const all = [...new Set(names)];
  return all.slice(0, most).join(", ") + (all.length > most ? ` and ${all.length - most} more` : "");
}
