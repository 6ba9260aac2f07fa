// Cards as they lie on a table, and single cards, for the Play and Proofs views.

import { faceOf } from "./designs.js";
import { make, refill, setText, sync } from "./dom.js";
import { createFace, showFace } from "./pictures.js";

/** A piece that is so much narrower than the others stays on top of a card that is being placed. */
const PAWN_SHARE = 0.6;

/** Turns what the server says of a card into its face. A card that lies face down has only a `back`, or none. */
export function cardFinder(game, designs) {
  const byKey = new Map(designs.map((design) => [design.key, design]));
  const decks = new Map(game.decks.map((deck) => [deck.name, deck]));
  return (card) => {
    if (byKey.get(card.design)?.front) return faceOf(byKey.get(card.design), "front");
    const { size = [1, 1], outlines } = decks.get(card.deck) ?? {};
    const address = card.back ? `face/${card.back}` : "blank.svg";
    return { address, label: "A card, face down", size, outline: outlines?.back };
  };
}

/** Gives each card a key that stays the same while others come and go. Its handle or its place tells copies apart. */
export function keyed(cards) {
  const seen = new Map();
  return cards.map((card) => {
    const name = `${card.design ?? `back/${card.deck}/${card.back}`}/${card.handle || [card.x, card.y]}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { ...card, key: `${name}/${seen.get(name)}` };
  });
}

export const createScene = () => make("div.scene", make("div"), make("div"), make("div"), make("div"));

/** Put an element that holds a face where a card lies. */
export function layFace(element, { x, y, turn }, face) {
  element.style.cssText = `--x:${x};--y:${y};--turn:${turn}deg;--across:${face.size[0]}`;
  showFace(element.firstChild, face);
}

/** Draws the board, the cards, the labels and the pieces. The element's last layer is left to the caller. */
export function showScene(element, scene, game, find) {
  const [left, top, width, height] = scene.view;
  const [cards, labels, pieces] = element.children;
  element.style.cssText = `--left:${left};--top:${top};--wide:${width};--high:${height}`;
  const laid = keyed(scene.cards).map((card) => ({ ...card, face: find(card) }));
  const widest = Math.max(...laid.map(({ face }) => face.size[0]));
  const board = game.boards.find(({ name }) => name === scene.board);
  if (board) {
    const face = { address: `large/${board.front}`, label: board.name, size: board.size };
    laid.unshift({ key: "", x: board.size[0] / 2, y: board.size[1] / 2, turn: 0, face });
  }
  sync(
    cards,
    laid,
    () => make("span.laid", createFace()),
    (holder, card) => {
      layFace(holder, card, card.face);
      holder.classList.toggle("pawn", card.face.size[0] < widest * PAWN_SHARE);
      showCopy(holder, card);
    },
  );
  sync(
    labels,
    scene.labels.map((label, key) => ({ key, label })),
    () => make("span.label"),
    (holder, { label: [text, x, y, size, isCentered] }) => {
      holder.style.cssText = `--x:${x};--y:${y};--size:${size};--shift:${isCentered ? -50 : 0}%`;
      setText(holder, text);
    },
  );
  sync(
    pieces,
    scene.pieces.map((piece, key) => ({ ...piece, key })),
    () => make("span.laid.piece"),
    (holder, { seat, x, y, size, name, color }) => {
      holder.style.cssText = `--x:${x};--y:${y};--across:${size};background:${color}`;
      holder.title = `Player ${seat + 1} ${name}`.trim();
      setText(holder, `${seat + 1}${name.charAt(0)}`);
    },
  );
}

/** Have an element that holds a face stand for one copy of a card, with that copy's state written on it. */
export function showCopy(holder, card) {
  const { state = [], design } = (holder.card = card);
  if (design) holder.dataset.opens = design;
  if (!state.length) return holder.children[1]?.remove();
  refill(holder.children[1] ?? holder.appendChild(make("span.state")), state, () => state.map((word) => make("b", word)));
}

/** A card by itself, which opens large when it is clicked. */
export function looseCard(card, find) {
  const holder = Object.assign(make("button.loose", createFace()), { type: "button" });
  showFace(holder.firstChild, find(card));
  if (card.design) holder.dataset.opens = card.design;
  return holder;
}
