// The list of a card's boxes, topmost first, in which they are picked and put in order; and what a new one starts as.

import { button, make, setText, sync } from "./dom.js";
import { hover, listenToKeys } from "./layout_canvas.js";
import { ownPoint, ownStep, rounded } from "./snapping.js";

const KINDS = {
  text: ["T", "Text"],
  icon: ["★", "Icon"],
  image: ["▨", "Picture"],
  macro: ["❖", "Macro"],
  "<rect>": ["▭", "Rectangle"],
  "<circle>": ["○", "Circle"],
  "<text>": ["T", "SVG text"],
  "<image>": ["▨", "SVG picture"],
};
const PICTURE = /\.(png|jpe?g|webp|avif|gif|tiff?|bmp|svg)$/i;
const list = Object.assign(make("div.layout-list"), { role: "group", ariaLabel: "The boxes, topmost first" });
let editor;
let lifted;

export const kindOf = (box) => KINDS[box.kind][1];

/** The key of the column that this code names, if it is just that. */
export function columnIn(code, columns) {
  const [, dotted, , quoted] = /^(?:\{\{\s*)?card(?:\.(\w+)|\[(["'])(.*)\2\])(?:\s*\}\})?$/.exec(code ?? "") ?? [];
  return Object.keys(columns).find((key) => [key, columns[key]].includes(dotted ?? quoted));
}

function columnsOf({ written }, columns) {
  return Object.values(written).flatMap((code) => code.match(/card(\.\w+|\[.*?\])/g) ?? []).map((code) => columnIn(code, columns));
}

export function labelOf(box, { layout: { columns } }) {
  const { kind, name, values } = box;
  const column = !kind.startsWith("<") && columns[columnsOf(box, columns).find(Boolean)];
  return column || (kind === "macro" ? `${name}()` : (values.text ?? values.name)?.trim().slice(0, 40)) || kindOf(box);
}

export function createList(owner) {
  editor = owner;
  listenToKeys(list);
  return make("div", make("h2", "Boxes"), list);
}

export function showList({ layout, selected }) {
  sync(list, layout?.boxes?.toReversed() ?? [], createRow, (row, box) => {
    const isNew = box.key === selected && row.ariaPressed !== "true";
    Object.assign(row, { box, ariaPressed: box.key === selected, draggable: editor.canEdit(box), title: box.place });
    row.classList.toggle("locked", Boolean(box.locked));
    setText(row.firstChild, KINDS[box.kind][0]);
    setText(row.lastChild, labelOf(box, editor));
    if (isNew) row.scrollIntoView({ block: "nearest" });
  });
}

function createRow() {
  const row = button("", () => editor.select(row.box), Object.assign(make("i"), { ariaHidden: true }), make("span"));
  row.onpointerenter = () => hover(row.box);
  row.onpointerleave = () => hover(null);
  row.ondragstart = () => editor.select((lifted = row.box));
  row.ondragend = () => (lifted = null);
  row.ondragover = (event) => {
    if (!lifted || lifted.key === row.key || row.box.element === null) return;
    event.preventDefault();
    const keys = editor.layout.boxes.map(({ key }) => key);
    row.dataset.drop = keys.indexOf(row.key) > keys.indexOf(lifted.key) ? "above" : "below";
  };
  row.ondragleave = () => delete row.dataset.drop;
  row.ondrop = () => lifted && delete row.dataset.drop && editor.pass(lifted, row.box);
  return row;
}

/** It lies in the middle, and shows the first column that suits it and is not on the card yet. */
export function newElement({ layout: { matrix, boxes, columns }, design: { deck } }, kind) {
  const [width, height] = deck.size;
  const size = { text: [width * 0.6, Math.min(10, height / 4)], icon: [width / 6, width / 6] }[kind] ?? [width / 2, height / 4];
  const corner = [(width - size[0]) / 2, (height - size[1]) / 2];
  const box = [...ownPoint(matrix, corner), ...ownStep(matrix, size)].map((length) => rounded(length, matrix));
  const used = new Set(["id", "count", ...boxes.flatMap((other) => columnsOf(other, columns))]);
  const hasPictures = (index) => deck.cards.some(({ cells }) => PICTURE.test(cells[index]));
  const suits = (key, index) => kind !== "icon" && hasPictures(index) === (kind === "image") && !used.has(key);
  const column = Object.keys(columns).find(suits);
  return { box, content: column ? { column } : ({ text: "Text", icon: "star" }[kind] ?? "") };
}
