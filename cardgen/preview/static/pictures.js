// Faces and sheets. A picture is fetched when it nears the window, and only if its address has changed.

import { make } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const TIME_TO_PAINT_MS = 120;
const waiting = new Set();
let flushing = false;

export function createFace() {
  const image = Object.assign(make("img"), { loading: "lazy", draggable: false });
  const face = make("span.face", image, make("span.guide.bleed"), make("span.guide.cut"), make("span.guide.safe"));
  image.onload = () => delete face.dataset.failure;
  image.onerror = async () => {
    const address = image.wanted;
    const reply = await fetch(address).catch(() => null);
    const reason = reply?.status === 500 ? await reply.text() : "This picture could not be drawn.";
    if (image.wanted === address) face.dataset.failure = reason;
  };
  return face;
}

/** `size` and `safe` are in mm. Only a piece that is no plain rectangle has an `outline`. */
export function showFace(face, { address, label, size, safe, outline }) {
  const image = face.firstChild;
  const clips = outline ? `;--trimmed:${outline.trimmed};--whole:${outline.whole}` : "";
  const shape = `--width:${size[0]};--height:${size[1]};--safe:${safe ?? 0}${clips}`;
  if (face.shape !== shape || face.guides !== outline?.paths.safe) {
    face.guides = outline?.paths.safe;
    face.style.cssText = face.shape = shape;
    face.classList.toggle("shaped", Boolean(outline));
    face.querySelector("svg")?.remove();
    if (outline) face.append(createGuides(outline));
  }
  if (image.alt !== label) image.alt = label;
  if (image.wanted === address && !face.dataset.failure) return;
  image.wanted = address;
  waiting.add(image);
  if (!flushing) queueMicrotask(flush);
  flushing = true;
}

function createGuides({ view, paths }) {
  const guides = document.createElementNS(SVG, "svg");
  guides.setAttribute("viewBox", view.join(" "));
  guides.ariaHidden = "true";
  for (const [name, d] of Object.entries(paths)) {
    const path = guides.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("class", name);
    path.setAttribute("d", d);
  }
  return guides;
}

/** Pictures in the window go first, or they would queue behind those that are merely near it. */
async function flush() {
  flushing = false;
  const images = [...waiting];
  waiting.clear();
  const seen = images.filter(isInWindow);
  for (const image of seen) load(image, "eager");
  await Promise.allSettled(seen.map((image) => image.decode()));
  await new Promise((wake) => setTimeout(wake, TIME_TO_PAINT_MS));
  for (const image of images) {
    if (image.getAttribute("src") !== image.wanted || image.parentNode.dataset.failure) load(image, "lazy");
  }
}

function load(image, loading) {
  image.loading = loading;
  image.src = image.wanted;
}

function isInWindow(image) {
  const box = image.getBoundingClientRect();
  return box.width > 0 && box.bottom > 0 && box.top < innerHeight;
}
