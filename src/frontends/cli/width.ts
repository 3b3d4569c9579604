/** Anything but ASCII, Latin letters, and the punctuation, arrows and box lines that aht draws with. */
const MAY_NOT_BE_NARROW = /[^\x20-\x7e\xae-\u02ff·\u2010-\u2027\u2190-\u2193\u2500-\u257f]/;

/** Measures these texts in a terminal's columns. The library needs `Intl`, so it loads only if a text calls for it. */
export async function widthMeasure(texts: readonly string[]): Promise<(text: string) => number> {
  if (!texts.some((text) => MAY_NOT_BE_NARROW.test(text))) return (text) => text.length;
  return (await import("string-width")).default;
}
