// What stands above a match: why it cannot be played, and what a save did to it.

import { button, byId, make } from "./dom.js";
import { problemNote, showIfRulesFailed } from "./problems.js";

const MOST_NAMED = 3;
/** The last match that ran to the end of its moves, and the game as it was then. */
let good;

const named = (names) => names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? " and more" : "");
const cardsOf = (game) =>
  new Map(game.decks.flatMap((deck) => deck.cards.map((card) => [`${deck.name}/${card.id}`, card])));
const inSight = ({ zones, scene }) =>
  `${[...zones, scene].map(({ cards }) => cards.map(({ design }) => design ?? "").sort())}`;

/** `goOn` drops the moves from the one that stopped the game. A notice stays until the person moves or deals again. */
export function showNotice(reply, game, { goOn, deal }) {
  const { notice, problem, why, stopped, seed, undo } = reply;
  const element = byId("notice");
  const isSameMatch = good && ["seed", "seat"].every((key) => good.reply[key] === reply[key]);
  const isAfterSave = isSameMatch && good.game.version !== game.version;
  const hasOtherCards = isAfterSave && reply.moves === good.reply.moves && inSight(reply) !== inSight(good.reply);
  showIfRulesFailed(problem);
  if (problem || why) element.replaceChildren(problem ? problemNote(problem) : make("p.stale", why));
  else if (stopped) {
    const text = isAfterSave ? whyStopped(reply, game) : `This game cannot go on: ${stopped}.`;
    const buttons = [button(".action", goOn, "Go on from here"), button(".action", deal, "New deal")];
    element.replaceChildren(make("p.stale", `${text} Undo the edit, and the game comes back.`, ...buttons));
  } else if (hasOtherCards) {
    element.replaceChildren(make("p.stale", `After that save, the same moves give other cards. ${whatChanged(game)}`));
  } else if (notice) element.replaceChildren(make("p.stale", `This address gives no game: ${notice}. Here is a new deal.`));
  else if (!reply.names || element.firstChild?.seed !== seed || undo !== null) element.replaceChildren();
  if (notice) element.firstChild.seed = seed;
  if (reply.names && !stopped && !hasOtherCards) good = { reply, game };
}

function whyStopped({ told, stopped }, game) {
  const next = good.reply.told.find(({ number }) => number > (told.at(-1)?.number ?? 0));
  const move = next && stopped.startsWith(`move ${next.number.toLocaleString("en")} `) ? ` (“${next.label}”)` : "";
  return `After that save, the game cannot go on: ${stopped}${move}. ${whatChanged(game)}`;
}

/** The cards that differ from those of the last good game. Any other number of cards shuffles differently. */
function whatChanged(game) {
  const [before, now] = [good.game, game].map(cardsOf);
  const recounted = [];
  const edited = [];
  for (const key of new Set([...before.keys(), ...now.keys()])) {
    const [old, card] = [before.get(key), now.get(key)];
    if (!old || !card) recounted.push(old ? `${old.name} is gone` : `${card.name} is new`);
    else if (old.count !== card.count) recounted.push(`${card.name} went from ${old.count} to ${card.count} copies`);
    else if (`${old.cells}` !== `${card.cells}`) edited.push(card.name);
  }
  if (recounted.length) return `${named(recounted)}, which changes the shuffle.`;
  if (edited.length) return `You changed ${named(edited)}.`;
  return `${[...before.keys()]}` === `${[...now.keys()]}` ? "" : "The rows are in another order, which changes the shuffle.";
}
