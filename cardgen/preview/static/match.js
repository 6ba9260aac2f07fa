// One position of a match: the table, the hands, and the person's choice of a card, a place and a turn.

import { button, byId, capitalized, counted, make, refill, setText, sync } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { createScene, keyed, layFace, showScene } from "./scene.js";

const MOST_CHOICES_AT_ONCE = 12;
const MOST_IN_A_PILE = 8;
const MOST_TOLD = 8;
const scene = byId("stage").appendChild(createScene());
let match, game, find, send;
/** The design that is picked up, and the action that is laid out but not yet played. */
let picked, staged;
let wantsFocus = false;

const spot = ({ place }) => place && `${place.x}/${place.y}`;
const actionsOf = (design) => match.actions.filter(({ card }) => card && card.design === design);
const nameOf = (seat) => capitalized(match.names[seat]) + (seat === match.seat ? " (you)" : "");
const turnsOfStaged = () => actionsOf(picked).filter((action) => spot(action) === spot(staged));

export function showMatch(reply, ...context) {
  const isSame = match && reply.moves === match.moves && reply.seat === match.seat && reply.seed === match.seed;
  const goesOn = match && reply.seed === match.seed && reply.moves.startsWith(match.moves) && !isSame;
  const before = new Set(scene.firstChild.children);
  [match, game, find, send] = [reply, ...context];
  const isWatching = !match.told.slice(-MOST_TOLD).some(([mover]) => mover === match.seat);
  showScene(scene, match.scene, game, find);
  for (const laid of scene.firstChild.children) {
    if (!goesOn || isWatching) laid.classList.remove("fresh");
    if (goesOn && !before.has(laid)) laid.classList.add("fresh");
  }
  const designs = new Set(match.actions.map(({ card }) => card?.design));
  pick(isSame && designs.has(picked) ? picked : designs.size === 1 ? [...designs][0] : undefined);
  byId("match").ariaBusy = match.seat !== null && !(match.actions.length || match.result);
  showSeats();
  showTold();
  setText(byId("goal"), match.goal);
  if (wantsFocus && (match.actions.length || match.result)) {
    focusOn("#own .playable[aria-pressed=false]", "#confirm", ".target", "#choices button", "#deal");
    wantsFocus = false;
  }
}

function focusOn(...selectors) {
  const found = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
  found?.focus({ preventScroll: true });
}

function play(action) {
  if (!match.actions.includes(action)) return;
  for (const laid of scene.querySelectorAll(".fresh")) laid.classList.remove("fresh");
  wantsFocus = true;
  byId("match").ariaBusy = true;
  match = { ...match, actions: [] };
  send(action.code);
}

function pick(design) {
  const places = Map.groupBy(actionsOf(design).filter(spot), spot);
  picked = design;
  stage(places.size === 1 ? [...places.values()][0][0] : undefined);
}

function stage(action) {
  staged = action;
  showPrompt();
  showOwn();
  showTargets();
  showChoices();
}

function turn() {
  const turns = turnsOfStaged();
  stage(turns[(turns.indexOf(staged) + 1) % turns.length]);
}

function showPrompt() {
  const { result, waiting, actions, step } = match;
  const own = match.standings[match.seat] ?? "";
  const hint = staged
    ? `${turnsOfStaged().length > 1 ? "Turn it, and play it" : "Play it"} where it lights up.`
    : actionsOf(picked).some(spot)
      ? "Choose a place that lights up."
      : actions.some(spot) && !picked
        ? "Pick a card."
        : "";
  const [title, text] = result
    ? [result[0], `${capitalized(result[1])}. ${own && `You: ${own}`}`.trim()]
    : actions.length
      ? ["Your turn", `${step} ${hint}`]
      : [`${waiting.map(nameOf).join(", ")} to move`, own];
  byId("prompt").className = result ? "over" : actions.length ? "yours" : "";
  refill(byId("prompt"), [title, text], () => [make("h2", capitalized(title)), make("p", text)]);
}

/** The person's hand, what lies open to all, and any other card that they can play. */
function showOwn() {
  const isOwn = ({ seat, name }) => (seat === null ? name !== "stock" : seat === match.seat && name === "hand");
  const zones = match.zones.filter((zone) => isOwn(zone) && zone.cards.some(({ design }) => design));
  const held = new Set(zones.flatMap(({ cards }) => cards.map(({ design }) => design)));
  const others = Map.groupBy(
    match.actions.filter(({ card }) => card && !held.has(card.design)),
    ({ card }) => card.design,
  );
  if (others.size) zones.unshift({ name: "to choose from", cards: [...others.values()].map(([{ card }]) => card) });
  const titled = zones.map((zone) => ({ ...zone, title: zone.name === "hand" ? "Your hand" : capitalized(zone.name) }));
  showZones(byId("own"), titled, true);
}

function showSeats() {
  const seats = [...match.names.keys()].map((key) => ({ key }));
  const piles = match.zones.filter(({ seat, cards }) => seat === null && !cards.some(({ design }) => design));
  const create = () => make("section.seat", make("h3", make("span"), make("b")), make("p"), make("div.zones"));
  if (piles.some(({ cards }) => cards.length)) seats.push({ key: null });
  sync(byId("seats"), seats, create, (element, { key }) => {
    const [heading, standing, zones] = element.children;
    const own = match.zones.filter(({ seat, name }) => seat === key && !(seat === match.seat && name === "hand"));
    element.classList.toggle("waiting", match.waiting.includes(key));
    setText(heading.firstChild, key === null ? "On the table" : nameOf(key));
    setText(heading.lastChild, key in match.scores ? counted(match.scores[key], "point") : "");
    setText(standing, match.standings[key] ?? "");
    showZones(zones, (key === null ? piles : own).filter(({ cards }) => cards.length).map(asPile), false);
  });
}

/** Backs that are all alike are shown once, and of many open cards the last few. */
function asPile({ name, cards }) {
  const shown = cards.slice(cards.some(({ design }) => design) && name !== "discards" ? -MOST_IN_A_PILE : -1);
  return { name, title: `${capitalized(name)} ${cards.length}`, cards: shown };
}

function showZones(parent, zones, canPlay) {
  const items = zones.map((zone) => ({ ...zone, key: zone.name }));
  sync(
    parent,
    items,
    () => make("div.zone", make("h4"), make("div.cards")),
    (element, { title, cards }) => {
      setText(element.firstChild, title);
      const create = () => button(".loose", null, createFace());
      const isInUse = canPlay && cards.some(({ design }) => design && actionsOf(design).length);
      sync(element.lastChild, keyed(cards), create, (holder, card) => showCard(holder, card, isInUse));
    },
  );
}

function showCard(holder, card, canPlay) {
  const isPlayable = canPlay && card.design && actionsOf(card.design).length > 0;
  showFace(holder.firstChild, find(card));
  holder.classList.toggle("playable", Boolean(isPlayable));
  holder.classList.toggle("idle", canPlay && !isPlayable);
  holder.ariaPressed = isPlayable ? card.design === picked : null;
  holder.disabled = !card.design;
  if (isPlayable || !card.design) delete holder.dataset.opens;
  else holder.dataset.opens = card.design;
  holder.onclick = () => {
    if (!isPlayable) return;
    pick(card.design);
    focusOn("#confirm", ".target", "#choices button");
  };
}

function showTargets() {
  const places = [...Map.groupBy(actionsOf(picked).filter(spot), spot)].map(([key, turns]) => ({ key, turns }));
  sync(
    scene.lastChild,
    places,
    () => button(".laid.target", null, createFace()),
    (target, { turns }) => {
      const action = turns.includes(staged) ? staged : turns[0];
      layFace(target, action.place, find(action.place));
      target.classList.toggle("staged", action === staged);
      target.ariaLabel = action.label;
      target.onclick = () => {
        if (action === staged || turns.length === 1) return play(action);
        stage(action);
        focusOn("#rotate");
      };
    },
  );
}

/** What is no placement is a button with its label. With many, a card is picked first. */
function showChoices() {
  const { actions } = match;
  const showsAll = !picked && actions.length <= MOST_CHOICES_AT_ONCE && !actions.some(spot);
  const plain = actions.filter((it) => !it.place && (showsAll || !it.card || it.card.design === picked));
  const items = [
    staged && turnsOfStaged().length > 1 && { key: "rotate", label: "Turn it (R)", act: turn },
    staged && { key: "confirm", label: staged.label, act: () => play(staged) },
    ...plain.map((action) => ({ key: `move-${action.code}`, label: action.label, act: () => play(action) })),
  ];
  sync(
    byId("choices"),
    items.filter(Boolean),
    ({ key }) => Object.assign(button(".action", null), { id: key }),
    (element, { label, act }) => {
      setText(element, label);
      element.onclick = act;
    },
  );
}

/** The moves since the person's last, or the last few. */
function showTold() {
  const { told, seat, names } = match;
  const last = told.findLastIndex(([mover]) => mover === seat);
  const count = Math.min(MOST_TOLD, Math.max(names.length, last < 0 ? 0 : told.length - last));
  const recent = told.slice(-count).map(([mover, label]) => [`${nameOf(mover)}: `, label]);
  refill(byId("told"), recent, () => recent.map(([name, label]) => make("li", make("b", name), label)));
}

byId("match").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key.toLowerCase() === "r" && staged && !ctrlKey && !metaKey) turn();
  if (key !== "Escape" || !picked) return;
  focusOn("#own [aria-pressed=true]");
  pick(undefined);
};
