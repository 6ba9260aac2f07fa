// The form that gives a game with no connector its first one, and the rules of dominoes.

import { box, button, field, make, refill } from "./dom.js";
import { postEdit, showRefusal } from "./edits.js";

const LIKELY = { left: /^(left|from|start|in)\b/i, right: /^(right|to|end|out)\b/i, points: /^(points|pips|vp)$/i };
const [deck, left, right, points] = ["deck", "left", "right", "points"].map((name) => make(`select.chain-${name}`));
const turns = Object.assign(make("input"), { type: "checkbox" });
const request = () => ({ deck: deck.value, left: left.value, right: right.value, points: points.value, turns: turns.checked });
const join = () => postEdit("chain", request, ({ problem }) => problem && showRefusal(problem));
const form = box(
  "Do the cards join end to end?",
  make("p.soft", "Name the columns that must match. Each card is then checked, and bots can play the deck as dominoes."),
  make(
    "div.form",
    field("Deck", deck),
    field("Left end", left),
    field("Right end", right),
    field("Points left in hand", points),
    make("label.check", turns, "A card may be turned round"),
    button(".action.primary.join-cards", join, "Join the cards"),
  ),
);

export function chainForm({ decks }) {
  deck.onchange = () => {
    const { columns } = decks.find(({ name }) => name === deck.value);
    for (const [role, menu] of Object.entries({ left, right, points }))
      refill(menu, columns, () => ["", ...columns].map((name) => new Option(name, name, false, LIKELY[role].test(name))));
  };
  const names = decks.map(({ name }) => name);
  refill(deck, names, () => names.map((name) => new Option(name, name)));
  deck.onchange();
  return form;
}
