// The Odds view: a form for a hand and its wants, and each deck's make-up as charts.

import { askFor, box, byId, capitalized, field, make, refill, section, sentence } from "./dom.js";
import { problemNote } from "./problems.js";
import { settings } from "./settings.js";

// These are settings, so the address keeps them and each change redraws the view.
const deckMenu = Object.assign(make("select"), { name: "oddsDeck" });
const hand = Object.assign(make("input"), { name: "hand", type: "number", min: 1 });
const wants = Object.assign(make("textarea"), { name: "wants", rows: 4, spellcheck: false });
const examples = make("p.soft");
const answer = Object.assign(make("div.answer"), { role: "status" });
const charts = make("div");
const form = make("div.form", field("Deck", deckMenu), field("Cards in the hand", hand), field("Wants, one to a line", wants));
const results = make("div", section("Odds", "", box("The hand", form, examples), box("Its exact chance", answer)), charts);
byId("odds").append(results);

export async function showOdds(game) {
  const names = game.decks.map(({ name }) => name);
  const deck = names.includes(settings.oddsDeck) ? settings.oddsDeck : (names[0] ?? "");
  refill(deckMenu, names, () => names.map((name) => new Option(name, name)));
  deckMenu.value = deck;
  const query = new URLSearchParams({ deck, hand: settings.hand, wants: settings.wants });
  charts.ariaBusy = String(answer.version !== game.version);
  const reply = await askFor(answer, game.version, `odds?${query}`);
  if (!reply) return;
  const { decks = [], unread = [], problem } = reply;
  answer.version = game.version;
  charts.ariaBusy = "false";
  showExamples(decks.find(({ name }) => name === deck));
  refill(answer, [reply.hand, problem, unread, deck], () => {
    if (problem) return [problemNote(problem)];
    if (unread.includes(deck)) return [make("p.stale", `There are no odds until ${deck} can be read.`)];
    return reply.hand?.chance ? chanceOf(reply.hand) : [make("p.soft", "Write what the hand needs.")];
  });
  refill(charts, [decks, unread], () => [
    ...decks.map(deckSection),
    ...unread.map((name) => section(name, "not counted until its errors are fixed")),
  ]);
}

function showExamples(deck) {
  const [column = "name", , counts = []] = deck?.charts.find(([, unit]) => unit !== "side") ?? [];
  const condition = `${column} = ${counts.find(([value]) => value)?.[0] ?? "…"}`;
  wants.placeholder = `2 of ${condition}`;
  examples.textContent =
    `A want is a condition like “${condition}”, with =, !=, <, <=, >, >= or has. ` +
    "It may begin “2 of”, “at most 2 of”, “exactly 2 of” or “no”.";
}

function chanceOf({ about, chance, wants, notes }) {
  const rows = wants.map((cells) => make("tr", ...cells.map((cell) => make("td", cell))));
  return [
    make("p.chance", chance),
    make("p.soft", `that ${about} meets ${wants.length > 1 ? "all of these" : "this"}`),
    make("table", ...rows),
    ...notes.map((note) => make("p.stale", capitalized(note))),
  ];
}

function deckSection({ name, about, charts }) {
  return section(name, about, !charts.length && sentence("no column sorts these into a few groups"), ...charts.map(chart));
}

function chart([title, unit, counts]) {
  const most = Math.max(...counts.map(([, count]) => count));
  const rows = counts.flatMap(([value, count]) => {
    const bar = make("i");
    bar.style.width = `${(100 * count) / most}%`;
    return [make("dt", value || "(blank)"), make("dd", make("span", bar), count.toLocaleString("en"))];
  });
  const caption = unit === "side" ? "Sides of each kind" : `${capitalized(unit)}s with each value`;
  return make("article.box.chart", make("h3", title), make("p.soft", caption), make("dl", ...rows));
}
