// The Table tab: a deck's table as a spreadsheet, beside the card of the active row.

import { editCell, finishIfRemoved } from "./cell_editor.js";
import { blockToText, textToBlock } from "./clipboard_text.js";
import { editTable, nameColumn, nameOf, onTables, tableOf, whyLocked } from "./deck_tables.js";
import { faceOf } from "./designs.js";
import { button, byId, counted, make, refill, setText, sync } from "./dom.js";
import { postEdit, readOnly, showRefusal } from "./edits.js";
import { Grid, showCell } from "./grid.js";
import { createFace, showFace } from "./pictures.js";
import { problemNote, staleTag } from "./problems.js";
import { choose, settings } from "./settings.js";
import { arrange, isNumber, showHead, viewOf } from "./table_columns.js";

const MOST_OTHER_ERRORS = 3;
const element = byId("grid");
let game;
let designs;
let table;
/** The row on each line. As in a spreadsheet, an edit moves no row: only sorting or filtering again does. */
let order = [];
let arrangedFor;
let problems = new Map();
let hasFilters = false;

const grid = new Grid(element, {
  lines: () => order.length,
  columns: () => table?.columns?.length ?? 0,
  fill(line, header, cells) {
    const [row, own] = [order[line], problems.get(order[line]) ?? []];
    showCell(header, String(row + 1), own[0]);
    cells.forEach((cell, column) => {
      const text = table.rows[row][column];
      showCell(
        cell,
        text,
        own.find((problem) => problem.column === table.columns[column].key),
      );
      cell.classList.toggle("number", isNumber(text));
    });
  },
  onSelect: showActive,
  onEdit(cell, replaces) {
    if (!isEditable()) return;
    editCell(cell, table, order[grid.active.line], grid.active.column, { replaces, onLeave: (key) => grid.step(key) });
  },
});

export function showTable(shownGame = game, shownDesigns = designs) {
  [game, designs] = [shownGame, shownDesigns];
  if (settings.view !== "table" || !game) return;
  const deck = game.decks.find(({ name }) => name === settings.deck) ?? game.decks[0];
  showDecks(deck);
  const now = deck ? tableOf(deck.name, game) : { problem: game.problems[0] ?? { message: "this game has no deck" } };
  if (now !== table) arrangedFor = null;
  table = now;
  const locked = table && whyLocked(table);
  refill(byId("table-locked"), locked, () =>
    locked ? [make("b", locked.message), locked.hint && `: ${locked.hint}`] : [],
  );
  for (const control of byId("table-actions").children) control.disabled = !table || Boolean(locked);
  element.hidden = !table?.rows;
  element.ariaReadOnly = Boolean(locked);
  problems = Map.groupBy(table?.problems ?? [], ({ row }) => row);
  if (table?.rows) {
    const wanted = JSON.stringify([table.deck, table.rows.length, settings.search]);
    if (wanted !== arrangedFor) order = arrange(table, settings.search);
    arrangedFor = wanted;
    showHead(element, table, hasFilters, rearrange);
  } else [order, arrangedFor] = [[], null];
  grid.draw();
  finishIfRemoved();
  showActive();
}

function rearrange() {
  arrangedFor = null;
  element.scrollTop = 0;
  grid.active.line = 0;
  showTable();
}

function showDecks(deck) {
  const names = game.decks.map(({ name }) => name);
  refill(byId("table-deck"), names, () => names.map((name) => new Option(name, name)));
  Object.assign(byId("table-deck"), { value: deck?.name, hidden: names.length < 2 });
}

/** The active row's card and problems, and the counts below the grid. */
function showActive() {
  const row = order[grid.active.line];
  const own = table?.rows ? designs.filter(({ deck }) => deck.name === table.deck) : [];
  // A card's id follows its name, which may be ahead of the drawn cards.
  const isRenamed = (design) => design.row === row && design.deck.cards.length === table.rows.length;
  const design = own.find(({ card }) => card.id === table.ids[row]) ?? own.find(isRenamed);
  const card = byId("table-card");
  card.dataset.opens = card.dataset.design = design?.key ?? "";
  card.hidden = !design?.front;
  sync(card, design?.front ? [faceOf(design, "front")] : [], createFace, showFace);
  const elsewhere = game.problems.filter(({ severity, card }) => severity === "error" && !card);
  const mine = problems.get(row) ?? [];
  const listed = [
    ...mine,
    ...elsewhere.filter(({ message }) => !mine.some((own) => own.message === message)).slice(0, MOST_OTHER_ERRORS),
  ];
  const others = problems.size - problems.has(row);
  const absent = design && !design.front && (design.card.count ? "Not drawn" : "Shelved, with a count of 0");
  refill(byId("table-problems"), [listed, design?.stale, others, absent, readOnly], () => [
    absent && make("p.soft", absent),
    design?.stale && staleTag(),
    ...listed.map((problem) => problemNote(problem, totalSetter(problem), kindAdder(problem))),
    others && button(".link", goToProblem, `Problems in ${counted(others, "other row")} →`),
  ]);
  setText(byId("table-counts"), table?.rows ? counts(own[0]?.deck) : "");
}

/** `total` guards against a lost card, so no edit of the table changes it unasked. */
function totalSetter({ code, deck }) {
  const set = () => postEdit("total", () => ({ deck }), ({ problem }) => problem && showRefusal(problem));
  return code === "wrong-total" && !readOnly && button(".link.set-total", set, "Set the total to match");
}

/** A word that is no kind may be a typo, so it becomes one only when asked. */
function kindAdder({ code, row, column }) {
  const cell = () => table.rows[row][table.columns.findIndex(({ key }) => key === column)];
  const request = () => ({ deck: table.deck, column, cell: cell() });
  const add = () => postEdit("kinds", request, ({ problem }) => problem && showRefusal(problem));
  return code === "unknown-kind" && column && !readOnly && button(".link.add-kind", add, "Add it as a new kind");
}

function goToProblem() {
  const faulty = [...problems.keys()].sort((one, other) => one - other);
  const row = faulty.find((row) => row > order[grid.active.line]) ?? faulty[0];
  if (!order.includes(row)) {
    viewOf(table).filters.clear();
    [hasFilters, arrangedFor] = [false, null];
    choose({ search: "" });
  }
  grid.select({
    line: order.indexOf(row),
    column: table.columns.findIndex(({ key }) => key === problems.get(row)[0].column),
  });
}

function counts(deck) {
  const numbers = selectedBlock().flat().filter(isNumber).map(Number);
  const sum = numbers.reduce((sum, number) => sum + number, 0);
  const rounded = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });
  return [
    table.file,
    (order.length < table.rows.length ? `${rounded(order.length)} of ` : "") + counted(table.rows.length, "row"),
    deck &&
      counted(
        deck.cards.reduce((sum, { count }) => sum + count, 0),
        deck.piece,
      ),
    numbers.length > 1 && `Sum ${rounded(sum)} · Mean ${rounded(sum / numbers.length)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The table, row and column at an element of the grid, if it is in one. */
export function cellAt(target) {
  const place = grid.placeOf(target);
  return place && { table, row: order[place.line], column: place.column };
}

function isEditable(typed) {
  if (whyLocked(table)) showRefusal(whyLocked(table), typed, "Not edited here");
  return !whyLocked(table);
}

const selectedRows = () => grid.lines.map((line) => order[line]);

function selectedBlock() {
  const { columns } = grid;
  return selectedRows().map((row) => columns.map((column) => table.rows[row][column]));
}

/** Sets the selected cells. `textAt` gets a cell's place within the selection. */
function fillSelection(label, textAt, typed) {
  const { columns } = grid;
  const cells = selectedRows().flatMap((row, down) =>
    columns.map((column, across) => [row, table.columns[column].key, textAt(down, across)]),
  );
  if (cells.length && isEditable(typed))
    editTable(table, { label: `${label} ${counted(cells.length, "cell")}`, cells }, typed);
}

function paste(text) {
  const block = textToBlock(text);
  const width = block.reduce((most, row) => Math.max(most, row.length), 0);
  if (block.length * width === 1) return fillSelection("pasting", () => block[0][0], text);
  if (!isEditable(text)) return;
  const [[line], [column]] = [grid.lines, grid.columns];
  const keys = table.columns.slice(column, column + width).map(({ key }) => key);
  if (keys.length < width) {
    const message = `the block has ${counted(width, "column")}, and only ${keys.length} fit from here`;
    return showRefusal({ message, hint: "paste it further left, or add columns first" }, text);
  }
  const cells = order
    .slice(line, line + block.length)
    .flatMap((row, down) => block[down].map((cell, across) => [row, keys[across], cell]));
  const beyond = block.slice(order.length - line).filter((row) => row.some((cell) => cell.trim()));
  const rows = beyond.map((row) => Object.fromEntries(row.map((cell, across) => [keys[across], cell])));
  const after = table.rows.length - 1;
  makeRoom(after, rows.length, order.length - 1);
  editTable(
    table,
    { label: `pasting ${counted(block.length, "row")}`, cells, add: rows.length ? { after, rows } : undefined },
    text,
  );
  grid.select({ line, column }, { line: line + block.length - 1, column: column + width - 1 });
}

/** Shows the rows that are about to be added after one on the lines below `line`, whatever the sort and the filters. */
function makeRoom(after, count, line) {
  const moved = order.map((row) => (row > after ? row + count : row));
  order = [
    moved.slice(0, line + 1),
    Array.from({ length: count }, (_, step) => after + 1 + step),
    moved.slice(line + 1),
  ].flat();
  arrangedFor = JSON.stringify([table.deck, table.rows.length + count, settings.search]);
}

function addCard() {
  const [line, after, column] = [order.length, table.rows.length - 1, nameColumn(table)];
  makeRoom(after, 1, line - 1);
  editTable(table, { label: "adding a card", add: { after, rows: [{ [table.columns[column].key]: "New card" }] } });
  grid.select({ line, column });
  editCell(grid.cell(), table, after + 1, column, { onLeave: (key) => grid.step(key) });
  document.activeElement.select();
}

function copyCards() {
  const [copy, line] = [selectedRows().sort((one, other) => one - other), grid.lines.at(-1)];
  if (!copy.length) return;
  const cells = copy.flatMap((row, step) =>
    table.columns.flatMap(({ key }, column) => {
      const text = table.rows[row][column];
      return text && ["name", "id"].includes(key)
        ? [[copy.at(-1) + 1 + step, key, key === "id" ? "" : `${text} copy`]]
        : [];
    }),
  );
  const label = `copying ${describe(copy)}`;
  makeRoom(copy.at(-1), copy.length, line);
  editTable(table, { label, copy, cells });
  grid.select({ line: line + 1, column: 0 }, { line: line + copy.length, column: Infinity });
}

function deleteCards() {
  const [rows, [line]] = [selectedRows(), grid.lines];
  if (!rows.length) return;
  editTable(table, { label: `deleting ${describe(rows)}`, delete: rows });
  grid.select({ line, column: grid.active.column });
}

const describe = (rows) => (rows.length > 1 ? counted(rows.length, "card") : nameOf(table, rows[0]));

async function addColumn(header) {
  const folded = (text) => text.trim().toLowerCase().replace(/\s+/g, "_");
  if (table.columns.some((column) => [column.key, folded(column.header)].includes(folded(header))))
    return showRefusal({ message: `there is a column “${header}” already`, hint: "choose another name" });
  if (await editTable(table, { label: `adding the column ${header}`, cells: [[0, header, ""]] }, header))
    grid.select({
      line: grid.active.line,
      column: table.columns.findIndex((column) => folded(column.header) === folded(header)),
    });
}

const isOnCell = () => document.activeElement.role === "gridcell";

function copy(event) {
  if (!isOnCell()) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", blockToText(selectedBlock()));
  if (event.type === "cut") fillSelection("cutting", () => "");
}

onTables(showTable);
document.addEventListener("copy", copy);
document.addEventListener("cut", copy);
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (!isOnCell() || !text) return;
  event.preventDefault();
  paste(text);
});
element.onkeydown = (event) => {
  if (!isOnCell()) return;
  if (event.key === "Delete" || event.key === "Backspace") fillSelection("clearing", () => "");
  else if (event.key === "d" && (event.ctrlKey || event.metaKey)) {
    const { lines, columns } = grid;
    const source = table.rows[order[Math.max(0, lines.length > 1 ? lines[0] : lines[0] - 1)]];
    fillSelection("filling", (_, across) => source[columns[across]]);
  } else if (event.key === "Escape") byId("table-filter").focus();
  else return;
  event.preventDefault();
};
byId("table-add").onclick = addCard;
byId("table-copy").onclick = copyCards;
byId("table-delete").onclick = deleteCards;
byId("table-filter").onclick = () => {
  if (!table?.rows) return;
  byId("table-filter").ariaPressed = hasFilters = !hasFilters;
  viewOf(table).filters.clear();
  const { column } = grid.active;
  rearrange();
  element.querySelectorAll("input")[column]?.focus();
};
byId("new-column").onbeforetoggle = ({ newState }) => {
  if (newState !== "open") return;
  const { left, bottom } = byId("table-column").getBoundingClientRect();
  byId("new-column").style.inset = `${bottom + 6}px auto auto ${Math.max(8, Math.min(left, innerWidth - 300))}px`;
};
byId("new-column").onsubmit = (event) => {
  event.preventDefault();
  const header = byId("new-column-name").value.trim();
  event.target.hidePopover();
  event.target.reset();
  if (header) addColumn(header);
};
