/** Anything but ASCII, Latin, Greek and Cyrillic letters, and the punctuation, arrows and box lines that aht draws with. */
const MAY_NOT_BE_NARROW = /[^\x20-\x7e\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2193\u2500-\u259f]/;
/** An accent after its letter, as macOS spells file names. It takes no column. */
const ACCENT = /(?<=[A-Za-z])[\u0300-\u036f]+/g;
/** Kana, Chinese characters and Korean syllables, which take two columns each. */
const WIDE = /[\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uac00-\ud7a3]/g;

/**
 * Measures these texts in a terminal's columns. The library needs `Intl`, which takes longer to set up than Deno takes
 * to start, so it loads only if a text has more than common letters, such as an emoji.
 */
export async function widthMeasure(texts: readonly string[]): Promise<(text: string) => number> {
  if (!texts.some((text) => MAY_NOT_BE_NARROW.test(asNarrow(text)))) return (text) => asNarrow(text).length;
  return (await import("string-width")).default;
}

function asNarrow(text: string): string {
  return text.replace(ACCENT, "").replace(WIDE, "..");
}
