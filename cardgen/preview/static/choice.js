// The person's choice of a move, a part at a time: its cards wherever they lie, then its place and its turn.

import { button, byId, setText, sync } from "./dom.js";
import { createFace } from "./pictures.js";
import { layFace } from "./scene.js";
import { choose } from "./settings.js";

const FINGER_PX = 44;
/** Places that are smaller than this are magnified by the first click, which then plays nothing. */
const TOO_SMALL_PX = 30;
let actions = [];
let table;
/** The handles of the cards that are picked, in order. */
let picked = [];
/** The action that is laid out on the table but not yet played. */
let staged;
let hasJustPlayed = false;
/** The only card that can be played is picked at once. Whoever then clicks it wants it, and not to put it back. */
let wasPickedUnasked = false;

/** A move that names no copy takes any copy of its design from the hand. */
export const picksOf = ({ picks, card }) => (picks.length ? picks : card?.design ? [card.design] : []);
const pointOf = ({ place, spot }) => place ?? spot;
const where = (action) => pointOf(action) && `${pointOf(action).x}/${pointOf(action).y}`;
const possible = () => actions.filter((action) => picked.every((handle, part) => picksOf(action)[part] === handle));
const complete = () => possible().filter((action) => picksOf(action).length === picked.length);
const nextPicks = () => new Set(possible().flatMap((action) => picksOf(action)[picked.length] ?? []));
const atStaged = () => (staged ? complete().filter((action) => where(action) === where(staged)) : []);
const turnsOfStaged = () => [...Map.groupBy(atStaged(), ({ place }) => place?.turn).values()];
const sameTurnAsStaged = () => turnsOfStaged().find((turn) => turn.includes(staged)) ?? [];

/** `table` has the `scene`, `decks`, `find` for faces, `send` for the move and `showHint`. With `keep`, picks stay picked. */
export function offer(offered, context, keep) {
  [actions, table] = [offered, context];
  const firsts = new Set(actions.map((action) => picksOf(action)[0]));
  if (!keep || !possible().length) {
    picked = firsts.size === 1 ? picksOf(actions[0]).slice(0, 1) : [];
    wasPickedUnasked = picked.length > 0;
  }
  pick(picked);
}

export function focusOnChoice() {
  const selectors = ["#confirm", ".target", "#choices .move", ".playable[aria-pressed=false]", "#deal"];
  if (!picked.length) selectors.unshift(".playable");
  selectors.map((selector) => document.querySelector(selector)).find(Boolean).focus({ preventScroll: true });
}

function play(action) {
  if (!actions.includes(action)) return;
  actions = [];
  hasJustPlayed = true;
  table.send(action.code);
}

function pick(handles) {
  picked = handles;
  const places = Map.groupBy(complete().filter(where), where);
  byId("stage").style.removeProperty("--closer");
  stage(places.size === 1 && picked.length ? [...places.values()][0][0] : undefined);
}

function putBack() {
  document.querySelector(".playable[aria-pressed=true]")?.focus({ preventScroll: true });
  pick([]);
}

function stage(action) {
  staged = action;
  markCards();
  showTargets();
  showButtons();
  table.showHint(hint());
}

function turn() {
  const turns = turnsOfStaged();
  stage(turns[(turns.findIndex((turn) => turn.includes(staged)) + 1) % turns.length][0]);
}

function hint() {
  if (staged) return `${turnsOfStaged().length > 1 ? "Turn it, and play it" : "Play it"} where it lights up.`;
  if (complete().some(where)) return "Choose a place that lights up.";
  if (!nextPicks().size) return "";
  const deck = byId("match").querySelector(".playable[aria-pressed=false]")?.card.deck;
  const piece = table.decks.find(({ name }) => name === deck)?.piece ?? "card";
  return `Pick ${picked.length ? "the next" : "a"} ${piece} with a dashed edge${complete().length ? ", or press a button" : ""}.`;
}

/** Light up the cards that can be picked next. Of copies that are alike, the one that was clicked shows as picked. */
function markCards() {
  const [next, unmarked] = [nextPicks(), [...picked]];
  const holders = [...byId("match").querySelectorAll(".loose, .laid")].filter(({ card }) => card);
  const firsts = new Set(actions.map((action) => picksOf(action)[0]).filter(Boolean));
  const playsFromHand = holders.some(({ card }) => card.isHeld && (firsts.has(card.handle) || firsts.has(card.design)));
  for (const holder of holders.sort((a, b) => (b.clickedAt ?? 0) - (a.clickedAt ?? 0))) {
    const { handle, design, isHeld } = holder.card;
    const names = [handle, isHeld && design];
    const part = unmarked.findIndex((name) => name && names.includes(name));
    if (part >= 0) unmarked[part] = null;
    const first = names.find((name) => firsts.has(name));
    const following = names.find((name) => next.has(name));
    // A click puts a picked card back, adds the next part, or starts again from another card.
    holder.picks = part >= 0 ? picked.slice(0, part) : following ? [...picked, following] : first && [first];
    const isPlayable = part >= 0 || Boolean(following) || (Boolean(first) && !next.size);
    holder.classList.toggle("playable", isPlayable);
    holder.classList.toggle("idle", Boolean(isHeld && playsFromHand && !holder.picks));
    holder.ariaPressed = isPlayable ? part >= 0 : null;
    if (!holder.matches(".laid")) continue;
    holder.role = holder.picks ? "button" : null;
    if (holder.picks) holder.tabIndex = 0;
    else holder.removeAttribute("tabindex");
  }
}

function clickCard(holder, time) {
  const isAdded = holder.picks.length > picked.length;
  holder.clickedAt = time;
  pick(wasPickedUnasked && !holder.picks.length ? picked : holder.picks);
  wasPickedUnasked = false;
  const [only, another] = possible();
  const isLastPart = isAdded && picked.length > 1 && !another && complete().length && !where(only);
  if (isLastPart && holder.offsetWidth >= TOO_SMALL_PX) play(only);
  else if (picked.length) focusOnChoice();
}

function showTargets() {
  const places = [...Map.groupBy(complete().filter(where), where)].map(([key, group]) => ({ key, group }));
  const spots = sameTurnAsStaged().filter(({ place, spot }) => place && spot);
  const items = [
    ...places.map(({ key, group }) => ({ key: `${key}/${!group[0].place}`, group, spot: !group[0].place && group[0].spot })),
    ...spots.map((action) => ({ key: action.code, group: [action], spot: action.spot })),
  ];
  const create = ({ spot }) => (spot ? button(".laid.target.spot") : button(".laid.target", null, createFace()));
  sync(table.scene.lastChild, items, create, (target, { group, spot }) => {
    const action = group.includes(staged) ? staged : group[0];
    if (spot) target.style.cssText = `--x:${spot.x};--y:${spot.y};--across:${spot.size}`;
    else layFace(target, action.place, table.find(action.place));
    const size = spot ? spot.size : Math.min(...table.find(action.place).size);
    const room = Math.min(...places.map((other) => distance(action, other.group[0]) || Infinity));
    if (room < 0.9 * size && action !== staged) target.style.setProperty("--across", room);
    target.classList.toggle("staged", action === staged);
    target.ariaLabel = action.label;
    target.onclick = ({ detail }) => {
      const isTooSmall = detail > 0 && places.length > 1 && target.offsetWidth < TOO_SMALL_PX;
      if (isTooSmall) magnify(target);
      else if (action === staged ? sameTurnAsStaged().length === 1 : group.length === 1 && !isMagnified()) return play(action);
      stage(action);
      (byId("rotate") ?? byId("confirm"))?.focus({ preventScroll: true });
    };
  });
}

function distance(...pair) {
  const [a, b] = pair.map(pointOf);
  return Math.hypot(a.x - b.x, a.y - b.y);
}

const isMagnified = () => byId("stage").style.getPropertyValue("--closer");

function magnify(target) {
  const { style } = byId("stage");
  style.setProperty("--closer", ((isMagnified() || 1) * FINGER_PX) / target.offsetWidth);
  target.scrollIntoView({ block: "center", inline: "center", container: "nearest" });
}

/** What is chosen by no card and no place is a button with its label. */
function showButtons() {
  const moves = [...sameTurnAsStaged(), ...complete().filter((action) => !where(action))];
  const design = [...document.querySelectorAll(".playable[aria-pressed=true]")].at(-1)?.card.design;
  const isSure = (action) => action === staged || (picked.length && moves.length === 1);
  const items = [
    turnsOfStaged().length > 1 && { key: "rotate", label: "Turn it (R)", act: turn },
    ...moves.map((action) => ({
      key: isSure(action) ? "confirm" : `move-${action.code}`,
      label: action.label,
      act: () => play(action),
    })),
    design && { key: "look", label: "Read", act: () => choose({ card: design }) },
    possible().length < actions.length && { key: "put-back", label: "Put it back", act: putBack },
  ];
  sync(
    byId("choices"),
    items.filter(Boolean),
    ({ key }) => Object.assign(button(key.startsWith("move-") ? ".action.move" : ".action"), { id: key }),
    (element, { label, act }) => {
      setText(element, label);
      element.onclick = act;
    },
  );
}

/** The second half of a double click must not play the next turn, nor put back the card that the first half picked. */
function onClick(event) {
  const holder = event.target.closest(".loose, .laid");
  if (event.detail <= 1) hasJustPlayed = false;
  if (hasJustPlayed || holder?.picks) event.stopPropagation();
  if (!hasJustPlayed && holder?.picks && event.detail <= 1) clickCard(holder, event.timeStamp);
}

function onKey(event) {
  const { key, target } = event;
  const isElsewhere = !byId("match").checkVisibility() || byId("detail").open || target.matches("select, [type=search]");
  if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter" || key === " ") {
    const isOnTable = target.matches("span.laid");
    if (isOnTable || (event.repeat && target.closest("#match button"))) event.preventDefault();
    if (isOnTable && !event.repeat) target.click();
  }
  if (key.toLowerCase() === "r" && turnsOfStaged().length > 1) turn();
  if (key === "Escape" && (picked.length || staged)) putBack();
}

byId("match").addEventListener("click", onClick, { capture: true });
addEventListener("keydown", onKey);
