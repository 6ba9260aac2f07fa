// The cells of the open card, which are edited in place.

import { editCell, finishEditing, finishIfRemoved } from "./cell_editor.js";
import { onTables, tableOf, whyLocked } from "./deck_tables.js";
import { byId, make, setText, sync } from "./dom.js";
import { showCell } from "./grid.js";

const list = byId("cells");
let game;
let design;
let place;

export function showCells(shownGame, shownDesign) {
  [game, design] = [shownGame, shownDesign];
  const table = tableOf(design.deck.name, game);
  const row = table?.rows ? rowOf(table) : -1;
  const locked = table && whyLocked(table);
  place = row < 0 || locked ? null : { table, row };
  const columns = place ? table.columns : design.deck.columns.map((header) => ({ key: header, header }));
  const items = columns.map(({ key, header }, column) => ({ key, header, column }));
  sync(list, items, createPair, ({ children: [term, cell] }, { key, header, column }) => {
    const problem = place && table.problems.find((problem) => problem.row === row && problem.column === key);
    setText(term, header);
    showCell(cell, place ? table.rows[row][column] : design.card.cells[column], problem);
    if (place) cell.tabIndex = 0;
    else cell.removeAttribute("tabindex");
  });
  finishIfRemoved();
  setText(byId("cells-locked"), locked ? `${locked.message}: ${locked.hint ?? ""}` : "");
}

/** A card's id follows its name, and so may be ahead of the drawn cards. */
function rowOf({ ids }) {
  const row = ids.indexOf(design.card.id);
  const isRenamed =
    ids.length === design.deck.cards.length && !design.deck.cards.some(({ id }) => id === ids[design.row]);
  return row < 0 && isRenamed ? design.row : row;
}

/** The table, row and column at an element of the open card, if it can be edited. */
export function cardCellAt(target) {
  return place && { ...place, column: [...list.children].indexOf(target.closest("#cells > div")) };
}

function createPair() {
  const cell = make("dd", Object.assign(make("span"), { dir: "auto" }));
  cell.onclick = () => edit(cell);
  cell.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "F2") return;
    event.preventDefault();
    edit(cell);
  };
  return make("div", make("dt"), cell);
}

function edit(cell) {
  if (!place) return;
  const { table, row, column } = cardCellAt(cell);
  const onLeave = ({ key, shiftKey }) => {
    const next = key === "Tab" && list.children[column + (shiftKey ? -1 : 1)]?.lastChild;
    (next || cell).focus();
    if (next) queueMicrotask(() => edit(next));
  };
  editCell(cell, table, row, column, { onLeave });
}

onTables(() => byId("detail").open && design && showCells(game, design));
byId("detail").addEventListener("close", finishEditing);
