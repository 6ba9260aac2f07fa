// An ARIA grid with a spreadsheet's selection and keys. Only the rows near the window are on the page.

import { make, setText, sync } from "./dom.js";

const ROW_HEIGHT = 28;
const SPARE_ROWS = 8;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const clamp = (number, last) => Math.max(0, Math.min(number, last));
const between = (one, other) =>
  Array.from({ length: Math.abs(one - other) + 1 }, (_, step) => Math.min(one, other) + step);

/**
 * `source` has `lines()` and `columns()`, which count them; `fill(line, header, cells)`, which shows one; `onSelect()`;
 * and `onEdit(cell, replaces)`. A line is a place on the screen, whichever row is sorted there.
 */
export class Grid {
  active = { line: 0, column: 0 };
  /** The corner of the selection that Shift and dragging move. */
  #corner = this.active;
  /** The column in which a run of Tabs began, to which Enter goes back. */
  #tabbedFrom;
  #element;
  #body = Object.assign(make("div.lines"), { role: "rowgroup" });
  #source;

  constructor(element, source) {
    this.#element = element;
    this.#source = source;
    element.append(this.#body);
    element.style.setProperty("--row", `${ROW_HEIGHT}px`);
    element.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(element);
    this.#body.onkeydown = (event) => this.#onKey(event);
    this.#body.onpointerdown = (event) => this.#onPress(event);
    this.#body.ondblclick = ({ target }) => target.closest("[role=gridcell]") && source.onEdit(this.cell(), false);
    // A screen reader moves the focus by itself.
    this.#body.addEventListener("focusin", ({ target }) => {
      if (target.role === "gridcell" && target !== this.cell()) this.select(this.placeOf(target));
    });
  }

  get lines() {
    return this.#source.lines() ? between(this.active.line, this.#corner.line) : [];
  }

  get columns() {
    return between(this.active.column, this.#corner.column);
  }

  cell() {
    return [...this.#body.children].find(({ key }) => key === this.active.line)?.children[this.active.column + 1];
  }

  /** The column is -1 in a row's header. */
  placeOf(target) {
    const cell = target?.closest(".lines [role=row] > *");
    return cell && { line: cell.parentNode.key, column: cell.ariaColIndex - 2 };
  }

  /** Makes a cell the active one, with the selection reaching to `corner`, and scrolls to `seen`. */
  select(active, corner = active, seen = active) {
    [this.active, this.#corner] = [this.#inside(active), this.#inside(corner)];
    this.#tabbedFrom = undefined;
    if (seen) this.#scrollTo(this.#inside(seen));
    this.draw();
    this.cell()?.focus({ preventScroll: true });
    this.#source.onSelect();
  }

  /** Moves as a key does. Enter goes down, and Tab runs on into the next row. */
  step({ key, shiftKey }) {
    const { line, column } = this.active;
    const width = this.#source.columns();
    const next = clamp(line * width + column + (shiftKey ? -1 : 1), this.#source.lines() * width - 1);
    const first = this.#tabbedFrom ?? column;
    const [down, across] = key === "Enter" ? [1, first - column] : (STEPS[key] ?? [0, 0]);
    if (key !== "Tab") return this.select({ line: line + down, column: column + across });
    this.select({ line: Math.floor(next / width), column: next % width });
    if (this.active.line === line) this.#tabbedFrom = first;
  }

  draw() {
    const [count, width] = [this.#source.lines(), this.#source.columns()];
    const hadFocus = this.#body.contains(document.activeElement);
    [this.active, this.#corner] = [this.#inside(this.active), this.#inside(this.#corner)];
    this.#body.style.height = `${count * ROW_HEIGHT}px`;
    Object.assign(this.#element, { ariaRowCount: count + 1, ariaColCount: width + 1 });
    const { scrollTop, clientHeight } = this.#element;
    const near = [scrollTop / ROW_HEIGHT - SPARE_ROWS, (scrollTop + clientHeight) / ROW_HEIGHT + SPARE_ROWS];
    // The active row stays wherever it is, since it holds the focus, and perhaps half-typed text.
    const lines = new Set([...between(...near.map((line) => clamp(Math.floor(line), count - 1))), this.active.line]);
    const items = count ? [...lines].sort((one, other) => one - other).map((key) => ({ key })) : [];
    sync(this.#body, items, createRow, (row, { key }) => this.#drawRow(row, key, width));
    if (hadFocus && !this.#body.contains(document.activeElement)) this.cell()?.focus({ preventScroll: true });
  }

  #drawRow(row, line, width) {
    while (row.children.length > width + 1) row.lastChild.remove();
    while (row.children.length < width + 1) row.append(createCell("gridcell", row.children.length));
    const [header, ...cells] = row.children;
    const holds = (axis, place) => (place - this.active[axis]) * (place - this.#corner[axis]) <= 0;
    header.classList.toggle("lit", holds("line", line));
    cells.forEach((cell, column) => {
      const selected = String(holds("line", line) && holds("column", column));
      const tabIndex = line === this.active.line && column === this.active.column ? 0 : -1;
      if (cell.ariaSelected !== selected) cell.ariaSelected = selected;
      if (cell.getAttribute("tabindex") !== String(tabIndex)) cell.tabIndex = tabIndex;
    });
    this.#source.fill(line, header, cells);
  }

  #inside({ line, column }) {
    return { line: clamp(line, this.#source.lines() - 1), column: clamp(column, this.#source.columns() - 1) };
  }

  #scrollTo({ line, column }) {
    const [element, head] = [this.#element, this.#element.firstElementChild];
    const headers = [...head.firstElementChild.children];
    const widthOf = (some) => some.reduce((sum, header) => sum + header.offsetWidth, 0);
    const frozen = headers.slice(0, column + 1).filter((header) => getComputedStyle(header).position === "sticky");
    // The least scrolling that shows both ends, and above all the first.
    const reveal = (now, start, end) => Math.min(start, Math.max(now, end));
    const [top, left] = [line * ROW_HEIGHT, widthOf(headers.slice(0, column + 1))];
    const [bottom, right] = [head.offsetHeight + top + ROW_HEIGHT, widthOf(headers.slice(0, column + 2))];
    element.scrollTop = reveal(element.scrollTop, top, bottom - element.clientHeight);
    element.scrollLeft = reveal(element.scrollLeft, left - widthOf(frozen), right - element.clientWidth);
  }

  #onPress(event) {
    const first = this.placeOf(event.target);
    if (!first || event.button) return;
    const start = event.shiftKey ? this.active : first;
    const reach = (place) =>
      first.column < 0
        ? this.select({ line: start.line, column: 0 }, { line: place.line, column: Infinity }, null)
        : this.select(start, place, place);
    // The browser would give the focus to the pressed cell, which is not the active one under Shift.
    this.#body.onmousedown = (press) => press.target.closest(".cell-editor") || press.preventDefault();
    reach(first);
    const dragging = new AbortController();
    const follow = ({ target }) => this.placeOf(target) && reach(this.placeOf(target));
    if (event.pointerType !== "touch") this.#body.addEventListener("pointerover", follow, { signal: dragging.signal });
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => dragging.abort(), { signal: dragging.signal });
  }

  #onKey(event) {
    const { key, shiftKey } = event;
    const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const from = shiftKey ? this.#corner : this.active;
    const page = Math.floor(this.#element.clientHeight / ROW_HEIGHT) - 2;
    const far = Number.MAX_SAFE_INTEGER;
    const jumps = {
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [isCommand ? -far : 0, -far],
      End: [isCommand ? far : 0, far],
    };
    const move = STEPS[key]?.map((step) => step * (isCommand ? far : 1)) ?? jumps[key];
    if (move && !event.altKey) {
      const to = { line: from.line + move[0], column: from.column + move[1] };
      this.select(shiftKey ? this.active : to, to, to);
    } else if (key === "Tab") this.step(event);
    else if (key === "Enter" || key === "F2") this.#source.onEdit(this.cell(), false);
    else if (isCommand && key === "a") this.select({ line: 0, column: 0 }, { line: far, column: far }, null);
    else {
      // The letter itself goes on to the box that this opens.
      if (!isCommand && ([...key].length === 1 || key === "Dead" || key === "Process")) {
        event.stopPropagation();
        this.#source.onEdit(this.cell(), true);
      }
      return;
    }
    event.preventDefault();
  }
}

function createRow({ key }) {
  const row = Object.assign(make("div", createCell("rowheader", 0)), { role: "row", ariaRowIndex: key + 2 });
  row.style.top = `${key * ROW_HEIGHT}px`;
  return row;
}

function createCell(role, place) {
  return Object.assign(make("div", Object.assign(make("span"), { dir: "auto" })), { role, ariaColIndex: place + 1 });
}

/** Shows a cell's text, and the first of its problems. */
export function showCell(cell, text, problem) {
  setText(cell.firstChild, text);
  const about = problem ? `${problem.message}\nHint: ${problem.hint}` : "";
  if (cell.title === about) return;
  Object.assign(cell, { title: about, ariaInvalid: problem?.severity === "error" });
  cell.dataset.severity = problem?.severity ?? "";
}
