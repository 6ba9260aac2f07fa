// One card, large, with its cells and the cards that each of its connectors can join.

import { showCells } from "./card_cells.js";
import { faceOf } from "./designs.js";
import { button, byId, counted, createSection, make, refill, setText, sync, updateSection } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { place, problemNote, staleTag } from "./problems.js";
import { choose, settings } from "./settings.js";

const MOST_PARTNERS = 120;
const dialog = byId("detail");
const expanded = new Set();
let shown;
let neighbors = [];
/** The cards whose connectors were followed to get here, and last the one that they led to. */
let trail = [];
let asked;

export function showDetail(game, designs, found) {
  const design = designs.find(({ key }) => key === settings.card) ?? findRenamed(designs);
  if (design && design.key !== settings.card) return choose({ card: design.key });
  // A card that a half-written table lacks will be back, so its view stays up meanwhile.
  if (!design && settings.card && shown?.key === settings.card) {
    return setText(byId("detail-about"), "This card is no longer in the table.");
  }
  if (design?.key !== shown?.key) {
    expanded.clear();
    byId("joins").replaceChildren();
    refill(byId("connectors"), "loading", () => [make("span.soft", "Finding what it joins…")]);
    asked = null;
    for (const pane of dialog.querySelectorAll(".spread, .spread > div")) pane.scrollTop = 0;
  }
  shown = design;
  if (trail.at(-1) !== design?.key) trail = [design?.key];
  if (!design) return dialog.close();
  if (!dialog.open) {
    byId("detail-faces").classList.toggle("turned", settings.sides === "back");
    dialog.showModal();
  }
  const { card, deck, variant } = design;
  const cameFrom = designs.find(({ key }) => key === trail.at(-2));
  byId("came-from").hidden = !cameFrom;
  setText(byId("came-from"), `← Back to ${cameFrom?.card.name}`);
  neighbors = [-1, 1].map((step) => found.includes(design) && found[found.indexOf(design) + step]);
  ["previous", "next"].forEach((id, index) => (byId(id).ariaDisabled = !neighbors[index]));
  setText(byId("detail-name"), card.name);
  setText(byId("detail-about"), [`×${card.count}`, deck.name, variant?.name, place(card)].filter(Boolean).join(" · "));
  const faces = ["front", "back"].filter((side) => design[side]).map((side) => faceOf(design, side, true));
  byId("turn").hidden = faces.length < 2;
  sync(byId("detail-faces"), faces, createFace, showFace);
  // The panel is out of sight, so it is here that a last good card says what broke.
  const general =
    design.stale || !design.front ? game.problems.filter((it) => it.severity === "error" && !it.card) : [];
  const problems = [...design.problems, ...general.slice(0, 3)];
  refill(byId("detail-problems"), [problems, design.stale], () => [
    design.stale && staleTag(),
    ...problems.map((it) => problemNote(it)),
  ]);
  showCells(game, design);
  fetchJoins(game, design, designs);
}

/** A card's id follows its name, so after a new name it is known by its row. */
function findRenamed(designs) {
  if (!shown || shown.key !== settings.card) return undefined;
  const { deck, variant, row } = shown;
  const successor = designs.find((it) => it.deck.name === deck.name && it.variant?.id === variant?.id && it.row === row);
  return successor && !deck.cards.some(({ id }) => id === successor.card.id) ? successor : undefined;
}

async function fetchJoins(game, design, designs) {
  const question = `${game.version}/${design.key}`;
  if (asked === question) return;
  asked = question;
  const reply = await fetch(`joins?${new URLSearchParams({ deck: design.deck.name, card: design.card.id })}`).catch(
    () => null,
  );
  const joins = reply?.ok ? await reply.json() : [];
  const failure = reply?.status === 500 ? await reply.text() : !reply && "the preview is not running";
  if (asked !== question) return;
  // Partners are shown in this card's variant, where they have it.
  const byCard = new Map();
  for (const other of designs) {
    const key = `${other.deck.name}/${other.card.id}`;
    if (!byCard.has(key) || other.variant?.id === design.variant?.id) byCard.set(key, other);
  }
  const items = joins.map(({ side, kind, partners, order }, index) => ({
    key: `${index}/${side}/${kind}`,
    title: `${side}: ${kind}`,
    order,
    partners: partners.map((partner) => byCard.get(partner.join("/"))).filter(Boolean),
  }));
  sync(byId("joins"), items, createSection, showJoin);
  const chips = items.map(({ title, partners }) => [title, partners.length]);
  refill(byId("connectors"), chips, () => (chips.length > 1 ? chips.map(createChip) : []));
  if (failure) refill(byId("connectors"), failure, () => [problemNote({ message: `Joins are unknown: ${failure}` })]);
}

function createChip([title, partners], index) {
  const jump = () => {
    const section = Object.assign(byId("joins").children[index], { tabIndex: -1 });
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  };
  return button(partners ? ".chip" : ".chip.dead", jump, title, make("b", ` ${partners}`));
}

function showJoin(section, join) {
  const { key, title, partners, order } = join;
  const designs = counted(partners.length, "design");
  const about = order ? `${designs} to play ${order} this card` : `joins ${designs}`;
  const { notes, grid } = updateSection(section, title, partners.length ? about : "joins no card");
  section.classList.toggle("dead", !partners.length);
  const listed = expanded.has(key) ? partners : partners.slice(0, MOST_PARTNERS);
  const expand = () => expanded.add(key) && showJoin(section, join);
  notes.replaceChildren(listed.length < partners.length ? button(".link", expand, "Show them all") : "");
  sync(grid, listed, createPartner, (partner, design) => {
    setText(partner.lastChild, design.card.name);
    sync(partner.firstChild, design.front ? [faceOf(design, "front")] : [], createFace, showFace);
  });
}

function createPartner({ key }) {
  return button(".partner", () => follow([...trail, key]), make("span"), make("span.name"));
}

function follow(cards) {
  trail = cards;
  choose({ card: cards.at(-1) });
  byId("close").focus();
}

function step(index) {
  if (neighbors[index]) choose({ card: neighbors[index].key });
}

byId("came-from").onclick = () => follow(trail.slice(0, -1));
byId("previous").onclick = () => step(0);
byId("next").onclick = () => step(1);
byId("turn").onclick = () => byId("detail-faces").classList.toggle("turned");
byId("close").onclick = () => dialog.close();
dialog.onclick = ({ target }) => {
  if (target === dialog) dialog.close();
};
dialog.onkeydown = ({ key, altKey, metaKey }) => {
  if (!altKey && !metaKey) step(["ArrowLeft", "ArrowRight"].indexOf(key));
};
dialog.onclose = () => {
  if (dialog.open) return;
  [...document.querySelectorAll(".tile")]
    .find(({ key }) => key === settings.card)
    ?.firstChild.focus({ preventScroll: true });
  choose({ card: "" });
};
