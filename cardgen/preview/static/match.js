// One position of a match: the prompt, the table, the hands, the seats and the moves so far.

import { focusOnChoice, offer, picksOf } from "./choice.js";
import { button, byId, capitalized, make, refill, setText, sync } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { createScene, keyed, showCopy, showScene } from "./scene.js";

const MOST_IN_A_PILE = 8;
const MOST_IN_A_ROW = 10;
const scene = byId("stage").appendChild(createScene());
let match, find;
let wantsFocus = false;

const nameOf = (seat) => capitalized(match.names[seat]) + (seat === match.seat ? " (you)" : "");
const titleOf = (name) => capitalized(name.replaceAll("_", " "));
const isHand = ({ seat, name }) => seat === match.seat && name === "hand";
const countersOf = (owner) =>
  match.counters.filter(({ seat }) => seat === owner).map(({ name, value }) => `${titleOf(name)} ${value}`);
const sentence = (text) => text && capitalized(text) + (/[.!?:]$/.test(text) ? "" : ".");

export function showMatch(reply, game, finder, send) {
  const isSame = match && reply.moves === match.moves && reply.seat === match.seat && reply.seed === match.seed;
  const goesOn = match && reply.seed === match.seed && reply.moves.startsWith(match.moves) && !isSame;
  const before = new Set(scene.firstChild.children);
  [match, find] = [reply, finder];
  showScene(scene, match.scene, game, find);
  for (const laid of scene.firstChild.children) {
    if (!goesOn || match.seat === null) laid.classList.remove("fresh");
    if (goesOn && !before.has(laid)) laid.classList.add("fresh");
  }
  showOwn();
  showSeats();
  offer(match.actions, { scene, decks: game.decks, find, showHint: showPrompt, send: (code) => play(code, send) }, isSame);
  showTold();
  byId("match").ariaBusy = match.seat !== null && !(match.actions.length || match.result || match.stopped);
  setText(byId("goal"), match.goal);
  // A phone's first screen holds the goal until the person has moved.
  byId(match.undo === null ? "told" : "seats").before(byId("goal"));
  if (wantsFocus && (match.actions.length || match.result)) {
    focusOnChoice();
    wantsFocus = false;
  }
}

function play(code, send) {
  for (const laid of scene.querySelectorAll(".fresh")) laid.classList.remove("fresh");
  wantsFocus = true;
  byId("match").ariaBusy = true;
  send(code);
}

function showPrompt(hint) {
  const { result, waiting, actions, step, prompt, verdict, seat } = match;
  const own = sentence(match.standings[seat] ?? "");
  const learning = match.learning === null ? "" : `The bots are learning the game: ${match.learning}%.`;
  const [title, ...sentences] = result
    ? [result[0], sentence(result[1]), verdict, own]
    : actions.length
      ? ["Your turn", sentence(step), sentence(prompt), hint]
      : [`${waiting.map(nameOf).join(", ")} to move`, learning, own];
  const counters = result ? [] : [...countersOf(null), ...(seat === null ? [] : countersOf(seat))];
  const scores = match.scores.map((score, owner) => `${owner === seat ? "You" : nameOf(owner)}: ${score}`);
  byId("prompt").className = result ? "over" : actions.length ? "yours" : "";
  refill(byId("prompt"), [title, sentences, counters, scores], () => [
    make("h2", capitalized(title)),
    make("p", sentences.filter(Boolean).join(" ")),
    make("div.counters", ...counters.map((text) => make("span", text)), ...scores.map((text) => make("span.score", text))),
  ]);
}

/** The person's hand, what lies open to all, and any other card off the table that a move names. */
function showOwn() {
  const named = new Set(match.actions.flatMap(picksOf));
  const isOpen = (zone) => (zone.seat === null ? zone.name !== "stock" : isHand(zone));
  const isNamed = ({ cards }) => cards.some(({ handle }) => named.has(handle));
  const zones = match.zones
    .filter((zone) => isNamed(zone) || (isOpen(zone) && zone.cards.some(({ design }) => design)))
    .sort((a, b) => isNamed(b) - isNamed(a))
    .map((zone) => ({
      title: isHand(zone) ? "Your hand" : (zone.seat === null ? "" : `${nameOf(zone.seat)}: `) + titleOf(zone.name),
      cards: stacked(zone.cards).map((card) => ({ ...card, isHeld: isHand(zone) })),
    }));
  const inSight = [...zones, match.scene].flatMap(({ cards }) => cards);
  const names = new Set(inSight.flatMap(({ handle, design, isHeld }) => [handle, isHeld && design]));
  const unseen = match.actions.filter((action) => action.card && !names.has(picksOf(action)[0]));
  const others = [...Map.groupBy(unseen, (action) => picksOf(action)[0])];
  const cards = others.map(([handle, [{ card }]]) => ({ ...card, handle }));
  showZones(byId("own"), cards.length ? [{ title: "To choose from", cards }, ...zones] : zones);
}

/** In a long row, copies that are alike are shown once, with their number. */
function stacked(cards) {
  if (cards.length <= MOST_IN_A_ROW) return cards;
  return [...Map.groupBy(cards, (card) => JSON.stringify(card)).values()].map(([card, ...more]) =>
    more.length ? { ...card, state: [...card.state, `× ${more.length + 1}`] } : card,
  );
}

function showSeats() {
  const seats = [...match.names.keys()].map((key) => ({ key }));
  const piles = match.zones.filter(({ seat, cards }) => seat === null && !cards.some(({ design }) => design));
  const create = () =>
    make("section.seat", make("h3", make("span"), make("b")), make("p"), make("div.counters"), make("div.zones"));
  if (piles.some(({ cards }) => cards.length)) seats.push({ key: null });
  byId("seats").classList.toggle("has-pieces", match.scene.pieces.length > 0);
  sync(byId("seats"), seats, create, (element, { key }) => {
    const [heading, standing, counters, zones] = element.children;
    const own = match.zones.filter((zone) => zone.seat === key && !isHand(zone));
    const texts = key === null ? [] : countersOf(key);
    element.classList.toggle("waiting", match.waiting.includes(key));
    element.style.setProperty("--color", match.colors[key] ?? "transparent");
    setText(heading.firstChild, key === null ? "On the table" : nameOf(key));
    setText(heading.lastChild, match.scores[key] ?? "");
    setText(standing, match.standings[key] ?? "");
    refill(counters, texts, () => texts.map((text) => make("span", text)));
    showZones(zones, (key === null ? piles : own).filter(({ cards }) => cards.length).map(asPile));
  });
}

/** Backs that are all alike are shown once, and of many open cards the last few. They are picked among the own zones. */
function asPile({ name, cards }) {
  const shown = cards.slice(cards.some(({ design }) => design) && name !== "discards" ? -MOST_IN_A_PILE : -1);
  return { key: name, title: `${titleOf(name)} ${cards.length}`, cards: shown.map((card) => ({ ...card, handle: "" })) };
}

function showZones(parent, zones) {
  sync(
    parent,
    zones.map((zone) => ({ key: zone.title, ...zone })),
    () => make("div.zone", make("h4"), make("div.cards")),
    (element, { title, cards }) => {
      setText(element.firstChild, title);
      sync(element.lastChild, keyed(cards), () => button(".loose", null, createFace()), showCard);
    },
  );
}

function showCard(holder, card) {
  showFace(holder.firstChild, find(card));
  showCopy(holder, card);
  holder.disabled = !card.design && !card.handle;
}

/** Every move, with what it did. Those from the person's last one on stand out. */
function showTold() {
  const { told, seat } = match;
  const list = byId("told");
  const recent = told.findLast((move) => seat !== null && move.seat === seat)?.number ?? 0;
  const items = told.map((move) => ({ ...move, key: move.number, name: move.seat === null ? "" : nameOf(move.seat) }));
  const last = list.lastChild;
  sync(
    list,
    items,
    () => make("li"),
    (item, { number, name, label, news }) => {
      item.classList.toggle("recent", number >= recent);
      refill(item, [name, label, news], () => [
        name && make("b", `${name}: `),
        label,
        news.length && make("p", news.map(sentence).join(" ")),
      ]);
    },
  );
  if (list.lastChild !== last) list.scrollTop = list.scrollHeight;
}

new ResizeObserver(([{ target }]) => (target.scrollTop = target.scrollHeight)).observe(byId("told"));
const fitWindow = new ResizeObserver(() => {
  const above = byId("match").getBoundingClientRect().top + scrollY;
  requestAnimationFrame(() => byId("match").style.setProperty("--above", `${above}px`));
});
for (const element of [document.body, byId("notice")]) fitWindow.observe(element);
