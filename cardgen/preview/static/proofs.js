// The Proofs view: each connector's claims, twins and missing tiles, and each deck's make-up as charts.

import { ask, byId, capitalized, counted, make, refill } from "./dom.js";
import { problemNote } from "./problems.js";
import { cardFinder, createScene, looseCard, showScene } from "./scene.js";

let asked;

export async function showProofs(game, designs) {
  if (asked === game.version) return;
  const version = (asked = game.version);
  const { problem, connectors = [], decks = [] } = await ask("proofs");
  if (asked !== version) return;
  const find = cardFinder(game, designs);
  refill(byId("proofs"), version, () => [
    problem && problemNote(problem),
    !connectors.length && section("Proofs", "", make("p", "Add connectors to game.yaml, and their proofs show here.")),
    ...connectors.map((connector) => connectorSection(connector, game, find)),
    ...decks.map(deckSection),
  ]);
}

const section = (title, about, ...boxes) =>
  make("section", make("h2", make("span", title), make("small", about)), make("div.grid", ...boxes));
const box = (title, ...children) => make("article.box", make("h3", ...[title].flat()), ...children);
const sentence = (text) => text && make("p", `${capitalized(text)}.`);

function connectorSection({ name, claims, twins, more_twins, missing }, game, find) {
  const claimBoxes = claims.map((claim) => {
    const scene = claim.witness && createScene();
    if (scene) showScene(scene, claim.witness, game, find);
    const title = [claim.name, " ", make(`span.verdict.${claim.verdict}`, claim.verdict)];
    const more = claim.unshown && make("p.soft", `and ${counted(claim.unshown, "more card")}`);
    return box(title, sentence(claim.reason), sentence(claim.hint), scene, more);
  });
  const groups = twins?.flatMap(([words, cards]) => [
    sentence(words),
    make("div.cards", ...cards.map((card) => looseCard(card, find))),
  ]);
  const more = more_twins && make("p.soft", `and ${counted(more_twins, "more group")}`);
  return section(
    name,
    claims.length ? counted(claims.length, "claim") : "no claims: list some under prove in game.yaml",
    ...claimBoxes,
    groups && box("Twins", ...(groups.length ? groups : [sentence("no two designs are alike")]), more),
    box("Missing tiles", sentence(missing)),
  );
}

function deckSection({ name, count, piece, charts }) {
  const none = !charts.length && make("p", "No column has few enough values to chart.");
  return section(name, counted(count, piece), none, ...charts.map(chart));
}

function chart([title, counts]) {
  const most = Math.max(...counts.map(([, count]) => count));
  const rows = counts.flatMap(([value, count]) => {
    const bar = make("i");
    bar.style.width = `${(100 * count) / most}%`;
    return [make("dt", value || "(blank)"), make("dd", make("span", bar), count.toLocaleString("en"))];
  });
  return make("article.box.chart", make("h3", title), make("dl", ...rows));
}
