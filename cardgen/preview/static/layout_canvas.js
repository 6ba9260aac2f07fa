// The card in the Layout tab, with its boxes to pick, drag, resize and nudge.

import { faceOf } from "./designs.js";
import { make } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { cornersOf, dragged, isUpright, onCard, ownPoint, ownStep, rounded, scaleOf, snapLines } from "./snapping.js";

const [SNAP_PIXELS, DRAG_PIXELS, HANDLE_PIXELS] = [6, 3, 9];
const GRIPS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y])).filter(([x, y]) => x || y);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const face = createFace();
const [ghost, outlines, guides] = [shape("g", { class: "ghost" }), shape("g"), shape("g", { class: "snapped" })];
const overlay = shape("svg", { "aria-hidden": true }, ghost, outlines, guides);
const card = make("div.layout-card", face, overlay);
const canvas = Object.assign(make("div.layout-canvas", card), { tabIndex: 0, role: "application" });
let editor;
let hovered;
/** The box that the pointer or the arrow keys hold, in its present place. It outlasts a new layout from the server. */
let held;
let drag;

function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function createCanvas(owner) {
  editor = owner;
  canvas.ariaLabel = "The card. The arrow keys move the selected box.";
  Object.assign(card.dataset, { cut: "on", safe: "on" });
  Object.assign(canvas, { onpointerdown: press, onpointermove: follow, onpointerup: release, onpointercancel: cancel });
  canvas.onpointerleave = () => hover(null);
  face.firstChild.addEventListener("load", () => drag || dropGhost());
  new ResizeObserver(() => editor.design && showBoxes()).observe(card);
  listenToKeys(canvas);
  return canvas;
}

export function showCanvas({ design, side, game, layout }) {
  const [width, height] = design.deck.size.map((length) => length + 2 * game.bleed);
  card.style.setProperty("--ratio", width / height);
  overlay.setAttribute("viewBox", [-game.bleed, -game.bleed, width, height].join(" "));
  face.hidden = !(design[side] || layout?.picture);
  if (!face.hidden) showFace(face, { ...faceOf(design, side, true), ...(layout?.picture && { address: layout.picture }) });
  if (held && held.key === editor.selected && editor.box) editor.box.box = held.box;
  showBoxes();
}

export const dropGhost = () => ghost.replaceChildren();
const pixel = () => overlay.viewBox.baseVal.width / (card.clientWidth || 1);
const isSquare = ({ kind }) => kind === "icon" || kind === "<circle>";
const areaOf = ({ box, matrix }) => box[2] * box[3] * scaleOf(matrix) ** 2;

function showBoxes() {
  const { box: selected, layout } = editor;
  const polygons = (layout?.boxes ?? []).map((box) => {
    const names = [box === selected && "selected", box.key === hovered && "hovered", box.locked && "locked"];
    return shape("polygon", { points: cornersOf(box).join(" "), class: names.filter(Boolean).join(" "), "data-box": box.key });
  });
  const size = HANDLE_PIXELS * pixel();
  const handles = gripsOf(selected).map(({ point: [x, y], grip }) =>
    shape("rect", { x: x - size / 2, y: y - size / 2, width: size, height: size, rx: size / 5, "data-grip": grip }),
  );
  outlines.replaceChildren(...polygons, ...handles);
}

function gripsOf(selected) {
  if (!selected || !editor.canEdit(selected)) return [];
  const { box, matrix, free } = selected;
  const canHold = (side, axis) => !side || (free.includes(["width", "height"][axis]) && free.includes("xy"[axis]));
  // The middle of a short side has no room for a handle beside those of its corners.
  const hasRoom = (side, axis) => side || (!isSquare(selected) && box[axis + 2] * scaleOf(matrix) > 2.5 * HANDLE_PIXELS * pixel());
  return GRIPS.filter((grip) => grip.every(canHold) && grip.every(hasRoom)).map((grip) => ({
    grip,
    point: onCard(matrix, grip.map((side, axis) => box[axis] + (box[axis + 2] * (side + 1)) / 2)),
  }));
}

function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(overlay.getScreenCTM().inverse());
  return [x, y];
}

/** The handle or else the smallest box at a point. The selected box can be dragged from under one that is like it. */
function targetAt(point) {
  const isNear = (handle) => Math.hypot(handle.point[0] - point[0], handle.point[1] - point[1]) < HANDLE_PIXELS * pixel();
  const handle = gripsOf(editor.box).find(isNear);
  if (handle) return { box: editor.box, smallest: editor.box, ...handle };
  const holds = ({ box, matrix }) => {
    const slack = (DRAG_PIXELS * pixel()) / scaleOf(matrix);
    return ownPoint(matrix, point).every((at, axis) => at > box[axis] - slack && at < box[axis] + box[axis + 2] + slack);
  };
  const under = (editor.layout?.boxes ?? []).filter(holds).reverse().sort((a, b) => areaOf(a) - areaOf(b));
  const keeps = under.includes(editor.box) && areaOf(editor.box) < 4 * areaOf(under[0]);
  return { box: keeps ? editor.box : under[0], smallest: under[0], grip: null };
}

export function hover(box) {
  if (hovered === box?.key) return;
  hovered = box?.key;
  showBoxes();
}

function press(event) {
  if (event.button || !editor.layout) return;
  const start = pointOf(event);
  const { box, grip, smallest } = targetAt(start);
  editor.select(box);
  if (!box) return;
  const lines = snapLines(editor.layout.boxes.filter((other) => other !== box), editor.design.deck);
  drag = { from: { ...box, isSquare: isSquare(box) }, grip, start, lines, smallest };
  canvas.setPointerCapture(event.pointerId);
}

function follow(event) {
  const point = pointOf(event);
  if (!drag) return showTarget(targetAt(point));
  const { from, grip, start, lines } = drag;
  const step = point.map((at, axis) => at - start[axis]);
  if (!editor.canEdit(from) || (!held && Math.hypot(...step) < DRAG_PIXELS * pixel())) return;
  if (event.shiftKey && !grip) step[+(Math.abs(step[0]) > Math.abs(step[1]))] = 0;
  const found = dragged(from, grip, step, lines, event.altKey ? 0 : SNAP_PIXELS * pixel());
  hold(from, found.box);
  if (!grip) showGhost(from);
  const [width, height] = editor.design.deck.size;
  const [upright, level] = found.guides;
  const d = [...upright.map((x) => `M${x} -3V${height + 3}`), ...level.map((y) => `M-3 ${y}H${width + 3}`)].join("");
  guides.replaceChildren(shape("path", { d }));
}

function showTarget({ box, grip, point }) {
  hover(box);
  if (!grip) return (canvas.style.cursor = box && editor.canEdit(box) ? "move" : "");
  const [x, y] = ownPoint([1, 0, 0, 1, ...onCard(box.matrix, [box.box[0] + box.box[2] / 2, box.box[1] + box.box[3] / 2])], point);
  const way = grip[0] && grip[1] ? (x * y > 0 ? "nwse" : "nesw") : Math.abs(x) > Math.abs(y) ? "ew" : "ns";
  canvas.style.cursor = `${way}-resize`;
}

function hold(from, rect) {
  held = { ...from, box: rect, origin: held?.origin ?? from.box };
  editor.place(editor.box ?? held, rect);
}

/** Until the card is drawn again, a cutting of its old picture goes along with the box. */
function showGhost(from) {
  if (!isUpright(from.matrix)) return;
  const [was, now] = [from, held].map((box) => {
    const [[left, top], , [right, bottom]] = cornersOf(box);
    return [Math.min(left, right), Math.min(top, bottom), Math.abs(right - left), Math.abs(bottom - top)];
  });
  if (!drag.ghost) {
    const { x, y, width, height } = overlay.viewBox.baseVal;
    const picture = shape("image", { href: face.firstChild.src, x, y, width, height });
    drag.ghost = shape("svg", { viewBox: was.join(" "), width: was[2], height: was[3] }, picture);
    ghost.replaceChildren(drag.ghost);
  }
  ["x", "y"].forEach((name, axis) => drag.ghost.setAttribute(name, now[axis]));
}

function release() {
  const [moved, ended] = [held, drag];
  held = drag = null;
  guides.replaceChildren();
  if (moved && `${moved.box}` !== `${moved.origin}`) return editor.save(moved, ended?.grip ? "resizing" : "moving");
  if (moved) dropGhost();
  else if (ended) editor.select(ended.smallest);
}

function cancel() {
  if (held) hold(held, held.origin);
  release();
}

/** The keys that act on the selected box, while the focus is in `element`. */
export function listenToKeys(element) {
  element.addEventListener("keydown", (event) => {
    const { box } = editor;
    const order = { "]": 1, "[": -1 }[event.key];
    if (!box || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    if (event.key === "Escape") held ? cancel() : editor.select(null);
    else if (drag || !editor.canEdit(box)) return;
    else if (event.key in ARROWS) nudge(box, ARROWS[event.key], event.shiftKey ? 5 : event.altKey ? 0.1 : 0.5);
    else if (event.repeat || held) return;
    else if (event.key === "Delete" || event.key === "Backspace") editor.remove(box);
    else if (order && editor.neighbor(box, order)) editor.pass(box, editor.neighbor(box, order));
    else return;
    event.preventDefault();
  });
  // A key that is held down makes one edit.
  element.addEventListener("keyup", ({ key }) => key in ARROWS && held && !drag && release());
  element.addEventListener("focusout", () => held && !drag && release());
}

function nudge(box, direction, millimeters) {
  const step = ownStep(box.matrix, direction.map((way) => way * millimeters));
  const moved = (length, index) => length + (index < 2 && box.free.includes("xy"[index]) ? rounded(step[index], box.matrix) : 0);
  hold(held ?? box, box.box.map(moved));
}
