// The head of the Table tab: each column's width, the sort and the filters. None of them changes the file.

import { normalize } from "./designs.js";
import { button, make, refill } from "./dom.js";

const SAMPLED_ROWS = 200;
const TEST = /^(<=|>=|!=|<|>|=)\s*(.*)$/;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const views = new Map();

/** How a deck's table is being looked at. Widths and filters are by column key. */
export function viewOf({ deck }) {
  if (!views.has(deck)) views.set(deck, { sort: null, descending: false, filters: new Map(), widths: new Map() });
  return views.get(deck);
}

/** The indexes of the rows to show, in order. */
export function arrange(table, search) {
  const { sort, descending, filters } = viewOf(table);
  const words = normalize(search).split(/\s+/).filter(Boolean);
  const tests = table.columns.map(({ key }) => filters.get(key)?.trim());
  const rows = [...table.rows.keys()].filter((row) => {
    const text = words.length ? normalize(table.rows[row].join("\n")) : "";
    return (
      words.every((word) => text.includes(word)) &&
      tests.every((test, column) => !test || passes(table.rows[row][column], test))
    );
  });
  const column = table.columns.findIndex(({ key }) => key === sort);
  if (column < 0) return rows;
  return rows.sort((one, other) => {
    const [first, second] = [table.rows[one][column], table.rows[other][column]];
    return !first - !second || compare(first, second) * (descending ? -1 : 1);
  });
}

export const isNumber = (text) => text !== "" && Number.isFinite(+text);

function compare(one, other) {
  return isNumber(other) - isNumber(one) || (isNumber(one) ? one - other : collator.compare(one, other));
}

function passes(cell, test) {
  const [, sign, value] = TEST.exec(test) ?? [];
  if (!sign) return normalize(cell).includes(normalize(test));
  const order = compare(cell, value);
  if (sign === "=" || sign === "!=") return !order === (sign === "=");
  if (!value) return true;
  return isNumber(cell) === isNumber(value) && (order ? sign.includes(order < 0 ? "<" : ">") : sign.includes("="));
}

/** `onChange` is called when the sort or a filter has changed. */
export function showHead(grid, table, hasFilters, onChange) {
  const view = viewOf(table);
  const head = grid.firstElementChild;
  const layOut = () => {
    const widths = table.columns.map(({ key }) => `${view.widths.get(key)}px`);
    grid.style.setProperty("--numbers", `${24 + 8 * String(table.rows.length).length}px`);
    grid.style.setProperty("--columns", widths.join(" "));
  };
  table.columns.forEach(({ key }, column) => view.widths.has(key) || view.widths.set(key, fittingWidth(table, column)));
  layOut();
  const line = (cells) => Object.assign(make("div", make("div"), ...cells), { role: "row" });
  refill(head, [table.deck, table.columns, hasFilters], () => [
    Object.assign(line(table.columns.map((column, place) => createHeader(column, place, view, layOut, onChange))), {
      ariaRowIndex: 1,
    }),
    hasFilters && line(table.columns.map((column) => createFilter(column, view, onChange))),
  ]);
  table.columns.forEach(({ key }, column) => {
    const order = view.descending ? "descending" : "ascending";
    head.firstChild.children[column + 1].ariaSort = key === view.sort ? order : null;
  });
}

function fittingWidth({ columns, rows }, column) {
  const lengths = rows.slice(0, SAMPLED_ROWS).map((row) => row[column].length);
  const longest = Math.max(columns[column].header.length + 2, ...lengths);
  return Math.min(360, Math.max(lengths.some(Boolean) ? 64 : 140, 7.4 * longest + 22));
}

function createHeader({ key, header }, place, view, layOut, onChange) {
  // A column goes from ascending to descending to the file's own order.
  const sort = () => {
    const isSorted = view.sort === key;
    Object.assign(view, { sort: isSorted && view.descending ? null : key, descending: isSorted && !view.descending });
    onChange();
  };
  const edge = make("span.edge");
  edge.onpointerdown = ({ pointerId, clientX }) => {
    const left = clientX - view.widths.get(key);
    edge.setPointerCapture(pointerId);
    edge.onpointermove = (move) => view.widths.set(key, Math.max(40, move.clientX - left)) && layOut();
  };
  edge.onlostpointercapture = () => (edge.onpointermove = null);
  const sorter = Object.assign(button("", sort, header), { title: `Sort by ${header}` });
  return Object.assign(make("div", sorter, edge), { role: "columnheader", ariaColIndex: place + 2 });
}

function createFilter({ key, header }, view, onChange) {
  const box = Object.assign(make("input"), { value: view.filters.get(key) ?? "", placeholder: "Filter" });
  Object.assign(box, { ariaLabel: `Filter by ${header}`, title: "A part of the cell, or a test like >2 or =red" });
  box.oninput = () => view.filters.set(key, box.value) && onChange();
  return Object.assign(make("div", box), { role: "columnheader" });
}
