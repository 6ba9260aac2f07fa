// Typing in one cell, with a list of what it may hold: a connector's kinds, icons, or its column's other words.

import { setCell } from "./deck_tables.js";
import { make } from "./dom.js";

const MOST_WORDS = 20;
const OPEN_ICON = /\{[\w-]*$/;
let finishOpen;

/** Saves the cell that is being typed in, if one is. */
export const finishEditing = () => finishOpen?.();

/** A save elsewhere may take away the cell that is being typed in. Its edit is then refused, and so its text is kept. */
export function finishIfRemoved() {
  queueMicrotask(() => document.querySelector(".cell-editor")?.checkVisibility() || finishEditing());
}

/**
 * Opens a text box in `holder`. With `replaces` it starts empty, and the arrows leave it, as in a spreadsheet.
 * `onLeave` gets the key that closed it.
 */
export function editCell(holder, table, row, column, { replaces = false, onLeave }) {
  finishEditing();
  const [old, heading] = [table.rows[row][column], table.columns[column]];
  const box = make("textarea");
  Object.assign(box, { value: replaces ? "" : old, rows: 1, dir: "auto", ariaLabel: heading.header });
  const list = Object.assign(make("div.choices"), { role: "listbox", id: "cell-choices", ariaLabel: "Choices" });
  const editor = make("div.cell-editor", box, list);
  const words = wordsFor(table, column);
  let choices = [];
  let chosen = -1;

  function finish(event, saves = true) {
    if (finishOpen !== finish) return;
    finishOpen = null;
    if (event) onLeave(event);
    editor.remove();
    if (saves) setCell(table, row, heading, box.value);
  }

  function offer() {
    box.style.height = "0";
    box.style.height = `${box.scrollHeight + 4}px`;
    choices = choicesFor(box, box.value === old, words, table.icons);
    list.replaceChildren(
      ...choices.map(({ label }, index) =>
        Object.assign(make("div", label), { role: "option", id: `cell-choice-${index}`, onclick: () => take(index) }),
      ),
    );
    highlight(-1);
  }

  function highlight(index) {
    chosen = index;
    [...list.children].forEach((option, place) => (option.ariaSelected = place === index));
    list.children[index]?.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  /** An icon in a text is only a part of it, so typing goes on. */
  function take(index, event = { key: "" }) {
    const { text, start, end, isInText } = choices[index];
    box.setRangeText(text, start, end, "end");
    if (isInText) offer();
    else finish(event);
  }

  box.setAttribute("aria-controls", list.id);
  box.oninput = offer;
  // When the whole window loses the focus, the box stays the active element, and the user will be back.
  box.onblur = () => document.activeElement !== box && queueMicrotask(finish);
  list.onmousedown = (event) => event.preventDefault();
  for (const name of ["pointerdown", "click", "dblclick"])
    editor.addEventListener(name, (event) => event.stopPropagation());
  box.onkeydown = (event) => {
    const { key } = event;
    event.stopPropagation();
    if (event.isComposing) return;
    if (key === "Enter" && (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
      box.setRangeText("\n", box.selectionStart, box.selectionEnd, "end");
      offer();
    } else if (key === "Enter" || key === "Tab") chosen < 0 ? finish(event) : take(chosen, event);
    else if (key === "Escape") finish(event, false);
    else if (choices.length && key === "ArrowDown") highlight((chosen + 1) % choices.length);
    else if (choices.length && key === "ArrowUp") highlight((chosen > 0 ? chosen : choices.length) - 1);
    else if (replaces && key.startsWith("Arrow") && !event.shiftKey) finish(event);
    else return;
    event.preventDefault();
  };
  finishOpen = finish;
  holder.append(editor);
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
  offer();
  editor.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function wordsFor({ columns, rows, icons }, column) {
  if (columns[column].kinds) return columns[column].kinds;
  const filled = rows.map((row) => row[column]).filter(Boolean);
  const words = [...new Set(filled)].sort();
  const areIcons = words.length && words.every((word) => icons.includes(word.toLowerCase()));
  if (columns[column].key !== "name" && (areIcons || (!words.length && /icon|symbol/.test(columns[column].key))))
    return icons;
  const areKinds = words.length <= Math.min(MOST_WORDS, filled.length / 2) && words.every((word) => word.length < 30);
  return areKinds && words.some(isNaN) ? words : [];
}

/** What could stand for the item before the caret, or for `{na` there. An untouched cell gets all the words. */
function choicesFor({ value, selectionEnd: end }, isUntouched, words, icons) {
  const before = value.slice(0, end);
  const icon = OPEN_ICON.exec(before);
  if (icon) {
    const names = icons.filter((name) => name.startsWith(icon[0].slice(1).toLowerCase()));
    return names.map((label) => ({ label, text: `{${label}}`, start: icon.index, end, isInText: true }));
  }
  const item = isUntouched ? before : before.split(",").at(-1).trimStart();
  return words
    .filter((word) => isUntouched || (word !== item && word.toLowerCase().includes(item.toLowerCase())))
    .map((label) => ({ label, text: label, start: end - item.length, end: isUntouched ? value.length : end }));
}
