// A picture that is dropped on a card or a cell is copied into the game, and named in that card's row.

import { cardCellAt } from "./card_cells.js";
import { editTable, freshTable, nameOf, whyLocked } from "./deck_tables.js";
import { make } from "./dom.js";
import { showNotice, showRefusal } from "./edits.js";
import { cellAt } from "./table.js";

const PICTURE = /\.(png|jpe?g|webp|avif|gif|tiff?|bmp|svg)$/i;
const PICTURE_COLUMN = /^art|image|picture|illustration|photo/;
const TARGETS = "[role=gridcell], #cells dd, #detail-faces, #table-card, .tile:not(.shared)";
const LARGEST_BYTES = 100 * 1024 * 1024;
let lit;

/** `shown()` gives the game and its designs. */
export function acceptPictures(shown) {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    // Anywhere else, the browser would leave the page to show the file.
    event.preventDefault();
    light(event.target.closest(TARGETS));
    event.dataTransfer.dropEffect = lit ? "copy" : "none";
  });
  addEventListener("dragleave", () => light(null));
  addEventListener("drop", async (event) => {
    const [[file], target] = [event.dataTransfer.files, event.target.closest(TARGETS)];
    if (!file) return;
    event.preventDefault();
    light(null);
    if (!target) return;
    const place = target.closest("dialog")
      ? cardCellAt(target)
      : (cellAt(target) ?? (await rowOfCard(target, ...shown())));
    const problem = place ? whyLocked(place.table) : { message: "this card cannot be edited here" };
    if (problem) showRefusal(problem);
    else if (file.size > LARGEST_BYTES) showRefusal({ message: `${file.name} is larger than the limit of 100 MB` });
    else await save(file, place);
  });
}

function light(target) {
  if (target === lit) return;
  lit?.classList.remove("dropping");
  (lit = target)?.classList.add("dropping");
}

async function rowOfCard(target, game, designs) {
  const design = designs.find(({ key }) => key === target.dataset.design);
  const table = design && (await freshTable(design.deck.name, game));
  const row = table?.ids?.indexOf(design.card.id);
  return row >= 0 ? { table, row, column: -1 } : null;
}

async function save(file, { table, row, column }) {
  const filled = table.columns.map((_, column) => table.rows.map((cells) => cells[column]).filter(Boolean));
  const pictures = filled.map((cells) => cells.find((cell) => PICTURE.test(cell)));
  const isFree = ({ key }, column) => !filled[column].length && PICTURE_COLUMN.test(key);
  const isAimed = column >= 0 && (pictures[column] || !filled[column].length);
  const chosen = isAimed
    ? column
    : pictures.some(Boolean)
      ? pictures.findIndex(Boolean)
      : table.columns.findIndex(isFree);
  const key =
    table.columns[chosen]?.key ??
    ["art", "image", "art_file"].find((name) => !table.columns.some(({ key }) => key === name));
  // It goes where its column's other pictures are.
  const folder = pictures[chosen]?.replaceAll("\\", "/").replace(/[^/]*$/, "") ?? "art";
  const picture = base64(file).then((data) => ({ name: file.name, data, folder, row, column: key }));
  const saved = await editTable(table, { label: `the picture of ${nameOf(table, row)}`, picture });
  if (!saved || pictures[chosen]) return;
  const call = make("code", `{{ image(card.${key}, x, y, width, height) }}`);
  showNotice(
    "news",
    make("b", `The picture is named in the column “${key}”`),
    make("p", "A template of your own shows it with ", call),
  );
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.readAsDataURL(file);
  });
}
