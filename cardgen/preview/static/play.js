// The Play view: asks the server for the position that the address names, and lets the bots answer.

import { ask, byId, capitalized, counted, make, refill, setText } from "./dom.js";
import { showMatch } from "./match.js";
import { problemNote } from "./problems.js";
import { cardFinder, looseCard } from "./scene.js";
import { choose, remember, settings } from "./settings.js";

const WATCHING_MS = 700;
// Past the server's limit, and short enough for it to read.
const LONGEST_MOVES = 40_000;
let asked;
let shown;
let isPaused = false;
let redraw;

const newSeed = () => String(Math.floor(Math.random() * 1e6));

function question(game) {
  const { seed, players, seat, bot, moves } = settings;
  const cut = (text, length = 30) => text.slice(0, length);
  const query = { seed: cut(seed), players: cut(players), seat: cut(seat), bot: cut(bot), version: game.version };
  return `play?${new URLSearchParams({ ...query, moves: cut(moves, LONGEST_MOVES).replace(/[^\w-]/g, "_") })}`;
}

export async function showPlay(game, designs, withBots = false) {
  if (!settings.seed) remember({ seed: newSeed() });
  if (asked === question(game) && !withBots) return;
  const mine = (asked = question(game));
  redraw = (withBots) => showPlay(game, designs, withBots);
  const reply = await ask(withBots ? `${mine}&bots=1` : mine);
  if (asked !== mine) return;
  const find = cardFinder(game, designs);
  showNotice(reply, shown && shown.version !== game.version);
  showSamples(reply.samples ?? [], find, game.version);
  if (!reply.problem) showTools(reply);
  byId("match").hidden = !reply.names && !(reply.problem && shown);
  if (!reply.names) return;
  shown = { ...reply, version: game.version };
  const { seed, players, seat, moves } = reply;
  remember({ seed: `${seed}`, players: `${players}`, seat: `${seat ?? "none"}`, bot: reply.bot, moves });
  const answered = (asked = question(game));
  showMatch(reply, game, find, (code) => choose({ moves: moves + code }));
  if (!reply.waiting.length || reply.actions.length) return;
  const next = () => asked === answered && settings.view === "play" && !isPaused && showPlay(game, designs, true);
  setTimeout(next, seat === null ? WATCHING_MS : withBots ? WATCHING_MS / 2 : 0);
}

/** A notice stays until the person has moved, or dealt again. */
function showNotice({ notice, problem, why, undo, seed }, isAfterSave) {
  const element = byId("notice");
  if (notice) {
    const cause = isAfterSave ? "After that save, the game cannot go on" : "This address gives no game";
    element.replaceChildren(make("p.stale", `${cause}: ${notice}. Here is a new deal.`));
  } else if (problem || why) element.replaceChildren(problem ? problemNote(problem) : make("p.stale", why));
  else if (!element.isLasting || undo !== null || element.seed !== seed) element.replaceChildren();
  else return;
  Object.assign(element, { isLasting: Boolean(notice), seed });
}

function showSamples(samples, find, version) {
  refill(byId("samples"), [samples, version], () =>
    samples.map(({ name, cards }) =>
      make(
        "section",
        make("h2", make("span", name), make("small", `a sample hand of ${cards.length}`)),
        make("div.grid", ...cards.map((card) => looseCard(card, find))),
      ),
    ),
  );
}

function showTools({ names, counts = [], bot_names = [], seat, undo, waiting }) {
  const menus = {
    players: counts.map((count) => [counted(count, "player"), count]),
    seat: [...(names ?? []).map((name, index) => [`You: ${capitalized(name)}`, index]), ["Just watch", "none"]],
    bot: bot_names.map((name) => [`${capitalized(name)} bots`, name]),
  };
  for (const [id, options] of Object.entries(menus)) {
    refill(byId(id), options, () => options.map(([text, value]) => new Option(text, value)));
    byId(id).hidden = !names;
  }
  if (seat !== null) isPaused = false;
  Object.assign(byId("undo"), { hidden: !names, ariaDisabled: undo === null });
  byId("pause").hidden = !(seat === null && waiting.length);
  setText(byId("pause"), isPaused ? "Go on" : "Pause");
}

/** Coming back from another view asks again, which wakes the bots. */
export function leavePlay() {
  asked = undefined;
}

byId("deal").onclick = () => choose({ seed: newSeed(), moves: "" });
byId("undo").onclick = () => {
  isPaused = true;
  if (shown && shown.undo !== null) choose({ moves: shown.undo });
};
byId("pause").onclick = () => {
  isPaused = !isPaused;
  setText(byId("pause"), isPaused ? "Go on" : "Pause");
  if (!isPaused) redraw(true);
};
