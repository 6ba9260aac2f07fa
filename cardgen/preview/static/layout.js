// The Layout tab: one side of one card, whose template is edited by its boxes.

import { ask, button, byId, capitalized, make, refill } from "./dom.js";
import { onHistory, postEdit, readOnly, showRefusal } from "./edits.js";
import { createCanvas, dropGhost, showCanvas } from "./layout_canvas.js";
import { createList, labelOf, newElement, showList } from "./layout_list.js";
import { createPanel, showPanel } from "./layout_panel.js";
import { offerLooks } from "./looks.js";
import { problemNote, staleTag } from "./problems.js";
import { choose, settings } from "./settings.js";
import { createFits, showFits } from "./worst_fits.js";

const LONGEST_RELOAD_MS = 5000;
const ADDED = { text: "Text", icon: "Icon", image: "Picture", "<rect>": "Rectangle" };
const cards = Object.assign(make("select.action"), { ariaLabel: "Card" });
const sides = Object.assign(make("select.action"), { ariaLabel: "Side" });
const adders = make("div.adders", ...Object.entries(ADDED).map(([kind, name]) => button(".action", () => add(kind), `+ ${name}`)));
const looks = button(".action.offer-looks", () => offerLooks(editor.game, editor.design), "Choose a look…");
const notes = make("div.layout-notes");
let waiting = 0;
let asked;
let onSnapshot;

/** What the tab's parts show, and all that they may do. `layout` is the server's, and `box` the selected one in it. */
const editor = {
  selected: null,
  get box() {
    return this.layout?.boxes?.find(({ key }) => key === this.selected);
  },
  canEdit: (box) => !readOnly && !box.locked,
  select(box) {
    editor.selected = box?.key ?? null;
    draw();
  },
  /** Shows a box in its new place at once. `save` writes that. */
  place(box, rect) {
    box.box = rect;
    draw();
  },
  save: (box, verb) => edit(box, verb, { box: box.box }),
  set: (box, values, typed) => edit(box, "changing", { set: values }, typed),
  remove: (box) => edit(box, "removing", { remove: true }),
  pass: (box, other) => edit(box, "reordering", { past: other.element }),
  /** The next box above it (1) or below it (-1) that it could pass. */
  neighbor(box, step) {
    const ordered = step > 0 ? editor.layout.boxes : editor.layout.boxes.toReversed();
    return ordered.slice(ordered.indexOf(box) + 1).find(({ element }) => element !== null);
  },
};

const canvas = createCanvas(editor);

export function showLayout(game, designs) {
  const usable = designs.filter(({ card }) => card.count);
  const design = usable.find(({ key }) => key === settings.edited) ?? usable[0];
  const side = settings.side === "back" && design?.back ? "back" : "front";
  if (design?.deck.name !== editor.design?.deck.name || side !== editor.side) {
    Object.assign(editor, { layout: null, selected: null });
  }
  Object.assign(editor, { game, designs, design, side });
  const names = usable.map(({ key, deck, card, variant }) => [
    [game.decks.length > 1 && deck.name, card.name, variant?.name].filter(Boolean).join(" · "),
    key,
  ]);
  refill(cards, names, () => names.map(([name, key]) => new Option(name, key)));
  [cards.value, sides.value, sides.hidden] = [design?.key, side, !design?.back];
  onSnapshot?.();
  draw();
  load();
}

function query() {
  const { deck, card, variant } = editor.design;
  return { deck: deck.name, card: card.id, variant: variant?.id ?? "", side: editor.side };
}

async function load() {
  const question = editor.design && `${editor.game.version}/${editor.design.key}/${editor.side}`;
  if (!question || asked === question || waiting) return;
  asked = question;
  const about = query();
  const layout = await ask(`layout?${new URLSearchParams(about)}`);
  if (asked === question) adopt(layout, about);
}

/**
 * An edit names its element by an index, which holds only in the version of the file that the user saw. So each box
 * keeps that version in `seen`, and only our own edits that leave the indexes alone bring it up to date.
 */
function adopt(layout, about) {
  const before = editor.layout?.seen;
  const seen = before && before.version === layout.version ? before : { version: layout.version };
  const times = new Map();
  for (const box of layout.boxes ?? []) {
    times.set(box.element, (times.get(box.element) ?? 0) + 1);
    if (box.element === null) Object.assign(box, { kind: kindOfCall(box.values), written: {}, free: [] });
    Object.assign(box, { key: `${box.element}/${times.get(box.element)}`, seen, about });
  }
  // The versions only tell the browser when to fetch it anew.
  const versions = `${layout.version}-${editor.game.version}`;
  const picture = layout.boxes && `edited-face?${new URLSearchParams({ ...about, versions })}`;
  editor.layout = Object.assign(layout, { seen, about, picture });
  draw();
}

const kindOfCall = (values) => ("text" in values ? "text" : values.icon ? "icon" : "image");

function draw() {
  const { layout, design } = editor;
  looks.hidden = !design || editor.side === "back";
  adders.hidden = Boolean(readOnly) || !layout?.boxes;
  const problems = [layout?.problem, ...(design?.problems ?? [])].filter(Boolean);
  const isStale = design?.stale && !layout?.picture;
  refill(notes, [problems, isStale, readOnly], () => [
    readOnly && make("p.stale", `${capitalized(readOnly.message)}. ${capitalized(readOnly.hint ?? "")}`),
    isStale && staleTag(),
    ...problems.map((problem) => problemNote(problem)),
  ]);
  if (!design) return;
  showCanvas(editor);
  showList(editor);
  showPanel(editor);
  showFits(editor, query());
}

function add(kind) {
  canvas.focus();
  send(editor.layout, { label: `adding the ${ADDED[kind].toLowerCase()}`, add: kind, ...newElement(editor, kind) });
}

function edit(box, verb, change, typed) {
  if (editor.canEdit(box)) send(box, { label: `${verb} ${labelOf(box, editor)}`, element: box.element, ...change }, typed);
}

async function send({ seen, about }, change, typed = "") {
  const { copy } = editor.layout;
  const keepsIndexes = "set" in change || ("box" in change && !change.add);
  waiting++;
  asked = null;
  const request = () => ({ ...about, ...change, version: seen.version, copy: Boolean(copy) });
  const answered = async ({ reply, problem }) => {
    if (problem) showRefusal(problem, typed);
    if (reply && keepsIndexes) seen.version = reply.version;
    // The server knows of the copy only once it has read game.yaml again.
    if (reply && copy) await nextSnapshot();
    return reply;
  };
  const isWanted = !copy || (await offerCopy(editor.layout));
  if (copy && isWanted) editor.layout.copy = null;
  const reply = isWanted && (await postEdit("layout", request, answered));
  if (!reply) dropGhost();
  if (reply && !keepsIndexes) editor.selected = reply.selected === null ? null : `${reply.selected}/1`;
  if (--waiting) return;
  if (reply && !copy && JSON.stringify(about) === JSON.stringify(query())) adopt(reply, about);
  else load();
}

function nextSnapshot() {
  const { version } = editor.game;
  return new Promise((wake) => {
    onSnapshot = () => editor.game.version !== version && wake();
    setTimeout(wake, LONGEST_RELOAD_MS);
  });
}

/** Whether the user wants a template of ours copied into the game. */
async function offerCopy({ copy, file, bare }) {
  const isDefault = !file.endsWith(".svg");
  if (bare) {
    const hint = "make a game of it, and preview that: cardgen new DIR --from TABLE";
    return !showRefusal({ message: "a bare table has no game.yaml that could name a template", hint });
  }
  const caveat = "It will no longer arrange itself for new columns" + (editor.game.languages.length > 1 ? ", or translate its labels." : ".");
  const offer = make(
    "dialog.offer",
    make("h2", `Copy ${isDefault ? file : "this built-in template"} into the game?`),
    make("p", "It becomes ", make("code", copy), ", which game.yaml then names, and your edit is made there."),
    isDefault && make("p.soft", caveat),
    make(
      "div",
      button(".action", () => offer.close(), "Cancel"),
      Object.assign(button(".action.chosen", () => offer.close("copy"), "Copy and edit"), { autofocus: true }),
    ),
  );
  document.body.appendChild(offer).showModal();
  await new Promise((wake) => (offer.onclose = wake));
  offer.remove();
  return Boolean(offer.returnValue);
}

sides.append(new Option("Front", "front"), new Option("Back", "back"));
cards.onchange = () => choose({ edited: cards.value });
sides.onchange = () => choose({ side: sides.value });
byId("layout-tools").append(cards, sides, looks, adders);
byId("layout").append(
  make("div.layout-side", createList(editor)),
  canvas,
  createFits(),
  make("div.layout-side", createPanel(), notes),
);
byId("edit-layout").onclick = () => {
  const side = byId("detail-faces").classList.contains("turned") ? "back" : "front";
  choose({ view: "layout", edited: settings.card, side, card: "" });
};
onHistory(() => {
  asked = null;
  if (settings.view !== "layout") return;
  dropGhost();
  draw();
  load();
});
