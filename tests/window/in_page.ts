// What the tests run inside the page, each on one of its elements.

/** The controls that reach past the window's edge or lie over another, by their words. */
export function controlsOutOfPlace(part) {
  const controls = [...part.querySelectorAll("button, input, select, .button, h1:not(.document *)")]
    .filter((control) => control.checkVisibility())
    .map((control) => ({
      control,
      box: control.getBoundingClientRect(),
      pane: control.closest(".page, .detail, .list, .transcript, .body"),
    }));
  const overlap = (a, b) =>
    a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
  return controls.filter(({ control, box, pane }) =>
    box.right > innerWidth || (control.matches("button") && control.scrollWidth > control.clientWidth + 1) ||
    controls.some((other) => other.control !== control && other.pane === pane && overlap(box, other.box))
  ).map(({ control }) => control.ariaLabel ?? control.textContent);
}

/** The text that shows, without that of code, diffs and Markdown, which are quoted. */
export function ownWords(part) {
  const others = [...part.querySelectorAll(".code, .diff, .markdown")];
  return others.reduce((text, other) => text.replace(other.innerText, ""), part.innerText);
}

/** Notes from now on what gets the focus. */
export function followFocus(part) {
  globalThis.focused = new Set([document.activeElement]);
  part.addEventListener("focusin", ({ target }) => globalThis.focused.add(target));
}

/** The controls that have not had the focus since `followFocus`, by their words. */
export function controlsNeverFocused(part) {
  return [...part.querySelectorAll(":is(button, input, select, textarea):enabled, a[href], summary")]
    .filter((control) => control.checkVisibility() && !globalThis.focused.has(control))
    .map((control) => control.ariaLabel ?? (control.labels?.[0] ?? control).textContent);
}
