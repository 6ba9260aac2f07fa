// The Play view: asks the server for the position that the address names, and lets the bots answer.

import { ask, byId, capitalized, counted, make, refill, setText } from "./dom.js";
import { showMatch } from "./match.js";
import { showNotice } from "./notice.js";
import { cardFinder, looseCard } from "./scene.js";
import { choose, remember, settings } from "./settings.js";

const WATCHING_MS = 700;
// Past the server's limit, and short enough for it to read.
const LONGEST_MOVES = 40_000;
let asked;
let shown;
/** The address of the game on show, with any moves past the one that stopped it. */
let played;
let redraw;

const newSeed = () => String(Math.floor(Math.random() * 1e6));
const deal = () => choose({ seed: newSeed(), moves: "", paused: "" });
const goOn = (reply, code = "") => choose({ ...addressOf(reply), moves: reply.moves + code });
const addressOf = ({ seed, players, seat, bot, moves }) => ({
  seed: `${seed}`,
  players: `${players}`,
  seat: `${seat ?? "none"}`,
  bot,
  moves,
});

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
  showNotice(reply, game, { goOn: () => goOn(reply), deal });
  if (reply.names) keepForUndo(reply);
  showSamples(reply.samples ?? [], find, game.version);
  if (!reply.problem) showTools(reply);
  byId("match").hidden = !reply.names && !(reply.problem && shown);
  if (!reply.names) return;
  shown = reply;
  const { seat, stopped } = reply;
  // A game that is stopped keeps its address, so that it comes back when the edit is undone.
  if (!stopped) remember({ ...addressOf(reply), ...(seat !== null && { paused: "" }) });
  played = addressOf(settings);
  const answered = (asked = question(game));
  showMatch(reply, game, find, (code) => goOn(reply, code));
  if (stopped || !reply.waiting.length || reply.actions.length) return;
  const next = () => asked === answered && settings.view === "play" && !settings.paused && showPlay(game, designs, true);
  setTimeout(next, seat === null ? WATCHING_MS : withBots ? WATCHING_MS / 2 : 0);
}

/** A new deal, or another number of players, leaves the last game for Undo. */
function keepForUndo({ seed, players }) {
  if (!played || (played.seed === `${seed}` && played.players === `${players}`)) return;
  if (played.moves || !sessionStorage.lastGame) sessionStorage.lastGame = JSON.stringify(played);
}

function undo() {
  if (!shown) return;
  const paused = shown.seat === null ? "on" : "";
  // The rules failed at the last move, so the position before it is still on show.
  if (!shown.stopped && shown.moves !== settings.moves) choose({ moves: shown.moves, paused });
  else if (shown.undo !== null) choose({ moves: shown.undo, paused });
  else if (sessionStorage.lastGame) {
    const last = JSON.parse(sessionStorage.lastGame);
    sessionStorage.removeItem("lastGame");
    played = undefined;
    choose({ ...last, paused });
  }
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
  Object.assign(byId("undo"), { hidden: !names, ariaDisabled: undo === null && !sessionStorage.lastGame });
  setText(byId("undo"), undo === null && sessionStorage.lastGame ? "Undo deal" : "Undo");
  byId("pause").hidden = !(seat === null && waiting.length);
  setText(byId("pause"), settings.paused ? "Go on" : "Pause");
}

/** Coming back from another view asks again, which wakes the bots. */
export function leavePlay() {
  asked = undefined;
}

byId("deal").onclick = deal;
byId("undo").onclick = undo;
byId("pause").onclick = () => {
  remember({ paused: settings.paused ? "" : "on" });
  setText(byId("pause"), settings.paused ? "Go on" : "Pause");
  if (!settings.paused) redraw(true);
};
