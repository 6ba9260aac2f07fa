// Keeps the reader's place through a save, a zoom and a reload.

import { byId } from "./dom.js";
import { settings } from "./settings.js";

const root = document.documentElement;
let marks = [];

/** Boards and sheets scroll in a box of their own, which keeps both scrollbars in the window. */
const scroller = () => (["boards", "sheets"].includes(settings.view) ? byId(settings.view) : root);

/** Note which pieces are at the top of the window, before something changes the layout. */
export function markPlace() {
  const top = Math.max(document.querySelector("header").getBoundingClientRect().bottom, 0);
  marks = [];
  if (!scroller().scrollTop) return;
  for (const piece of byId(settings.view).querySelectorAll(".grid > *")) {
    const box = piece.getBoundingClientRect();
    const share = Math.max(0, top - box.top) / box.width;
    if (box.bottom > top && marks.push({ piece, share, y: box.top + share * box.width }) === 3) return;
  }
}

/** Scroll so that the first of them that is left lies where it did. A piece's width says how it was zoomed. */
export function returnToPlace() {
  const mark = marks.find(({ piece }) => piece.checkVisibility());
  marks = [];
  if (!mark) return;
  const box = mark.piece.getBoundingClientRect();
  scroller().scrollTop += Math.round(box.top + mark.share * box.width - mark.y);
}

/** A half-written table makes the page shorter for a moment, which would lose the place. The user lets it go. */
export function holdScroll() {
  document.body.style.minHeight = `${scrollY + innerHeight}px`;
}

export function releaseScroll() {
  document.body.style.minHeight = "";
}

export function restoreScroll() {
  scroller().scrollTo(...(history.state?.scroll ?? [0, 0]));
}

// The pieces arrive too late for the browser to find its own place again after a reload.
history.scrollRestoration = "manual";
addEventListener("beforeunload", () => {
  history.replaceState({ ...history.state, scroll: [scroller().scrollLeft, scroller().scrollTop] }, "");
});
for (const gesture of ["wheel", "touchmove", "pointerdown", "keydown"]) addEventListener(gesture, releaseScroll);
