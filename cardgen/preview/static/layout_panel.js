// The panel that sets the arguments of the selected box.

import { button, make, refill, setText, sync } from "./dom.js";
import { columnIn, kindOf } from "./layout_list.js";
import { scaleOf, tidy } from "./snapping.js";

const CONSTANT = /^("[^"]*"|'[^']*'|-?[\d.]+|true|false|none)$/i;
const WEIGHTS = { 300: "light", 400: "regular", 500: "medium", 600: "semibold", 700: "bold", 900: "black" };
const [heading, place, lock] = [make("h2"), make("code.soft"), make("p.stale")];
const [fields, actions] = [make("div.layout-fields"), make("div.layout-actions")];
const help = make(
  "div.layout-help.soft",
  make("p", "Click a text, icon, picture or rectangle on the card."),
  make("p", "Drag it, or its handles. Hold Alt to turn snapping off."),
  make("p", "The arrow keys move it by 0.5 mm, with Shift by 5, and with Alt by 0.1."),
);
const palette = document.createElement("canvas").getContext("2d");
let editor;

export const createPanel = () => make("div.layout-panel", heading, place, lock, fields, actions, help);

export function showPanel(owner) {
  editor = owner;
  const { box, layout } = editor;
  const isEditable = Boolean(box && editor.canEdit(box));
  setText(heading, box ? kindOf(box) : "Layout");
  setText(place, box?.place ?? layout?.file ?? "");
  setText(lock, box?.locked ? `This cannot be moved here: it ${box.locked}. Edit ${box.place} as text.` : "");
  [lock.hidden, help.hidden] = [!box?.locked, Boolean(box) || !layout?.boxes];
  const wanted = isEditable ? [...geometry(box), ...looks(box)] : [];
  const items = wanted.map((field) => ({ ...field, box, key: `${box.key}/${box.kind}/${field.name}` }));
  sync(fields, items, createField, (row, field) => {
    // What is being typed stays, and so does the version of the file that it was typed for.
    if (row.isTyping) return;
    row.field = field;
    field.show(row.lastChild, field);
  });
  refill(actions, isEditable, () => (isEditable ? createActions() : []));
  [1, -1].forEach((step, index) => isEditable && (actions.children[index].disabled = !editor.neighbor(box, step)));
}

function createActions() {
  const pass = (step) => () => editor.pass(editor.box, editor.neighbor(editor.box, step));
  return [
    Object.assign(button(".action", pass(1), "Forward"), { title: "Bring forward ( ] )" }),
    Object.assign(button(".action", pass(-1), "Backward"), { title: "Send backward ( [ )" }),
    Object.assign(button(".action", () => editor.remove(editor.box), "Remove"), { title: "Remove (Delete)" }),
  ];
}

function createField({ name, label, create, isHalf }) {
  const row = make(isHalf ? "div.half" : "div", make("span.soft", label), make("div", ...create()));
  row.dataset.field = name;
  for (const control of row.lastChild.children) control.ariaLabel ??= label;
  row.oninput = ({ target }) => (row.isTyping = target.matches("textarea, [type=text], [type=number], [type=color]"));
  row.onchange = ({ target }) => {
    row.isTyping = false;
    if (target.reportValidity()) row.field.save(target, row.field);
  };
  row.addEventListener("focusout", () => (row.isTyping = false));
  return row;
}

const input = (type, more) => Object.assign(make("input"), { type, autocomplete: "off", ...more });
const set = ({ box, name }, value, typed) => editor.set(box, { [name]: value }, typed);

/** The code that decides a value, if that is more than a constant. Setting the value replaces it. */
function codeOf({ box: { kind, written }, name }) {
  const code = written[name];
  return code && (kind.startsWith("<") ? /\{[{%]/.test(code) : !CONSTANT.test(code)) ? code : "";
}

function fill(menu, choices, chosen) {
  refill(menu, choices, () => choices.map(([value, text]) => new Option(text, value)));
  menu.value = chosen;
}

function geometry({ free, kind, matrix }) {
  const unit = Math.abs(scaleOf(matrix) - 1) < 0.011 ? " (mm)" : "";
  const isSquare = kind === "icon" || kind === "<circle>";
  const labels = { x: "X", y: "Y", width: isSquare ? "Size" : "Width", height: !isSquare && "Height" };
  const all = Object.entries(labels).map(([name, label], index) => ({
    ...numeric(name, label && label + unit, null, index < 2 ? null : 0.001),
    show: ({ firstChild }, { box }) => (firstChild.value = tidy(box.box[index])),
    save({ valueAsNumber }, { box }) {
      const moved = box.box.map((old, at) => (at === index || (isSquare && at > 1 && index > 1) ? valueAsNumber : old));
      editor.place(box, moved);
      editor.save(box, index < 2 ? "moving" : "resizing");
    },
  }));
  return all.filter(({ name, label }) => label && free.includes(name));
}

function looks({ kind, values, written }) {
  const { fonts } = editor.layout;
  const pairs = (...words) => words.map((word) => [word, word[0].toUpperCase() + word.slice(1)]);
  const align = values.justify ? "justify" : values.align === "start" ? "left" : values.align;
  const outline = () => [
    color("fill", "Fill", values.fill ?? "#000000"),
    color("stroke", "Outline", values.stroke ?? "none"),
    numeric("stroke-width", "Outline width", values["stroke-width"] ?? 1, 0),
  ];
  const byKind = {
    text: () => [
      content("value", values.text, () => Object.assign(make("textarea"), { rows: 2, dir: "auto" })),
      menu("font", "Font", values.font, fonts.map((font) => [font, font])),
      numeric("size", "Size (pt)", values.size, 1),
      { ...menu("weight", "Weight", WEIGHTS[values.weight] ?? `${values.weight}`, pairs(...Object.values(WEIGHTS))), isHalf: true },
      color("fill", "Color", values.fill || "#000000"),
      { ...menu("align", "Align", align, pairs("left", "center", "right", "justify")), isHalf: true },
      { ...menu("valign", "Vertically", values.valign, pairs("top", "middle", "bottom")), isHalf: true },
      flag("italic", "Italic", values.italic),
      editor.box.name === "text" && flag("markup", "Markup", values.markup),
    ],
    icon: () => [content("name", values.name, () => make("select")), color("fill", "Color", values.fill || "#000000")],
    image: () => [
      content("file", values.name, () => input("text", { placeholder: "art/dragon.png" })),
      menu("fit", "Fit", values.fit, pairs("contain", "cover", "stretch")),
    ],
    macro: () => ["value" in written && content("value", "", () => input("text"))],
    "<rect>": () => [...outline(), numeric("rx", "Corner radius", values.rx ?? 0, 0)],
    "<circle>": outline,
    "<text>": () => outline().slice(0, 1),
  };
  return byKind[kind]?.().filter(Boolean) ?? [];
}

function numeric(name, label, value, min) {
  return {
    name,
    label,
    isHalf: true,
    create: () => [input("number", { step: "any", required: true, ...(min !== null && { min }) })],
    show: ({ firstChild }, field) => Object.assign(firstChild, { value: tidy(parseFloat(value)), title: codeOf(field) }),
    save: ({ valueAsNumber }, field) => set(field, valueAsNumber),
  };
}

function menu(name, label, value, choices) {
  const all = choices.some(([known]) => known === value) ? choices : [[value, value], ...choices];
  return {
    name,
    label,
    create: () => [make("select")],
    show: ({ firstChild }) => fill(firstChild, all, value),
    save: (control, field) => set(field, control.value),
  };
}

function flag(name, label, value) {
  return {
    name,
    label,
    isHalf: true,
    create: () => [input("checkbox")],
    show: ({ firstChild }) => (firstChild.checked = value),
    save: ({ checked }, field) => set(field, checked || null),
  };
}

/** A menu of where a value comes from: the code that is there now, a column, or one of the `others`. */
function showSource(menu, field, others, chosen) {
  const { columns } = editor.layout;
  const code = codeOf(field);
  const column = columnIn(code, columns);
  const listed = Object.entries(columns).map(([key, header]) => [`column:${key}`, `Column: ${header}`]);
  fill(menu, [...(code && !column ? [["code", code]] : []), ...others, ...listed], column ? `column:${column}` : code ? "code" : chosen);
}

const columnChosen = ({ value }) => value.startsWith("column:") && { column: value.slice("column:".length) };

function content(name, value, createControl) {
  return {
    name,
    label: "Shows",
    create: () => [make("select"), Object.assign(createControl(), { ariaLabel: "On every card" })],
    show({ children: [source, control] }, field) {
      showSource(source, field, [["fixed", "The same on every card"]], "fixed");
      control.hidden = source.value !== "fixed";
      const icons = [...new Set([value, ...editor.layout.icons])].map((icon) => [icon, icon]);
      if (control.matches("select")) fill(control, icons, value);
      else control.value = field.box.kind === "macro" ? field.box.written[name].replace(/^(["'])(.*)\1$/, "$2") : value;
    },
    save(control, field) {
      if (control.previousSibling) set(field, control.value, control.matches("select") ? "" : control.value);
      else if (control.value !== "code") set(field, columnChosen(control) || value);
    },
  };
}

function color(name, label, value) {
  palette.fillStyle = "#000000";
  palette.fillStyle = value;
  const parts = palette.fillStyle.match(/^rgba\((\d+), (\d+), (\d+)/)?.slice(1);
  const hex = parts ? `#${parts.map((part) => (+part).toString(16).padStart(2, "0")).join("")}` : palette.fillStyle;
  const isPaint = value.startsWith("url");
  return {
    name,
    label,
    create: () => [input("color"), Object.assign(make("select"), { ariaLabel: `${label} from` })],
    show({ children: [well, source] }, field) {
      const others = [["fixed", value === "none" || isPaint ? "One color" : hex], ...(field.box.kind.startsWith("<") ? [["none", "None"]] : [])];
      showSource(source, field, isPaint ? [["paint", "A gradient or pattern"], ...others] : others, isPaint ? "paint" : value === "none" ? "none" : "fixed");
      well.value = hex;
      well.classList.toggle("unused", value === "none" || isPaint);
    },
    save(control, field) {
      if (control.value !== "code" && control.value !== "paint") set(field, columnChosen(control) || (control.value === "fixed" ? hex : control.value));
    },
  };
}
