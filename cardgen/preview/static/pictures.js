// Faces and sheets. A picture is fetched when it nears the window, and only if its address has changed.

import { make } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const TIME_TO_PAINT_MS = 120;
const waiting = new Set();
let flushing = false;
let masks = 0;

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
export function showFace(face, { address, label, size, safe, outline, stale }) {
  const image = face.firstChild;
  face.classList.toggle("old", Boolean(stale));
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
  const [x, y, width, height] = view;
  const id = `outside-${masks++}`;
  // Neighbors' bleeds overlap, so all of them are filled, and the pieces are then masked out.
  const outside = makeSvg(
    "mask",
    { id },
    makeSvg("rect", { x, y, width, height, fill: "#fff" }),
    makeSvg("path", { d: paths.cut, "fill-rule": "evenodd" }),
  );
  return makeSvg(
    "svg",
    { viewBox: view.join(" "), "aria-hidden": true },
    outside,
    makeSvg("path", { class: "bleed", d: paths.bleed, mask: `url(#${id})` }),
    ...["cut", "safe"].flatMap((name) => [`${name}-halo`, name].map((own) => makeSvg("path", { class: own, d: paths[name] }))),
  );
}

/** An SVG element. */
export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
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
