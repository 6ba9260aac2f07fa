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

/** Go to the page of another language, which opens at the same place and with the focus on its menu. */
export function switchPage(address) {
  sessionStorage.place = JSON.stringify([scroller().scrollLeft, scroller().scrollTop]);
  location.assign(address);
}

export function restoreScroll() {
  const carried = JSON.parse(sessionStorage.place ?? null);
  delete sessionStorage.place;
  scroller().scrollTo(...(carried ?? history.state?.scroll ?? [0, 0]));
  if (carried) byId("language").focus({ preventScroll: true });
}

// The pieces arrive too late for the browser to find its own place again after a reload.
history.scrollRestoration = "manual";
addEventListener("beforeunload", () => {
  history.replaceState({ ...history.state, scroll: [scroller().scrollLeft, scroller().scrollTop] }, "");
});
for (const gesture of ["wheel", "touchmove", "pointerdown", "keydown"]) addEventListener(gesture, releaseScroll);
// Keys scroll the box that has the focus, and not one beside it.
addEventListener("keydown", ({ key, target, defaultPrevented }) => {
  const isForPage = !defaultPrevented && !target.closest("dialog, #panel, select, [type=range]");
  if (/^Page(Up|Down)$/.test(key) && isForPage && scroller() !== root && !scroller().contains(target))
    Object.assign(scroller(), { tabIndex: -1 }).focus({ preventScroll: true });
});
