// The Proofs view: what the rules proved, and each connector's claims, twins and missing tiles.

import { chainForm } from "./chain_form.js";
import { askFor, box, byId, counted, make, section, sentence } from "./dom.js";
import { missingTiles } from "./missing_tiles.js";
import { problemNote } from "./problems.js";
import { cardFinder, createScene, looseCard, showScene } from "./scene.js";
import { releaseScroll } from "./scroll.js";

/** The card whose witnesses are shown, as `deck/id`. */
let witnessed;

export async function showProofs(game, designs) {
  const reply = await askFor(byId("proofs"), game.version, "proofs");
  if (!reply) return;
  const { problem, connectors = [], rules, unread = [] } = reply;
  const find = cardFinder(game, designs);
  const sections = [
    rules && rulesSection(rules, game, find),
    ...connectors.map((connector) => connectorSection(connector, game, find)),
  ].filter(Boolean);
  const causes = problem ? [problem] : unread;
  if (!sections.length) {
    const isBroken = causes.length || game.problems[0]?.severity === "error";
    const words = isBroken
      ? "nothing is proved while the game has errors"
      : "add connectors to game.yaml, and their proofs show here";
    const form = !isBroken && game.decks.length && chainForm(game);
    sections.push(section("Proofs", "", box("Nothing is proved", sentence(words), ...notes(causes)), form));
  }
  byId("proofs").replaceChildren(...sections);
  // A shorter list of proofs must not leave the window on empty space.
  releaseScroll();
}

const notes = (problems = []) => problems.map((problem) => problemNote(problem));

function provedBox({ proved, causes }) {
  const lines = proved.length && make("ul.proved", ...proved.map((line) => make("li", line)));
  return box(lines ? "Proved" : "Not proved", lines, ...notes(causes));
}

function drawn(scene, game, find) {
  const element = createScene();
  showScene(element, scene, game, find);
  return element;
}

function rulesSection(rules, game, find) {
  const witnesses = rules.decks.length && witnessBox(rules.decks, game, find);
  return section("The rules", "", provedBox(rules), witnesses);
}

function witnessBox(deckNames, game, find) {
  const cards = game.decks
    .filter(({ name }) => deckNames.includes(name))
    .flatMap((deck) => deck.cards.filter(({ count }) => count).map((card) => ({ deck: deck.name, card })));
  const menu = make("select.action", ...cards.map(({ deck, card }) => new Option(card.name, `${deck}/${card.id}`)));
  const scenes = make("div.witnesses");
  menu.ariaLabel = "Card";
  menu.value = witnessed;
  if (menu.selectedIndex < 0) menu.selectedIndex = 0;
  menu.onchange = async () => {
    const { deck, card } = cards[menu.selectedIndex];
    witnessed = menu.value;
    const reply = await askFor(scenes, game.version, `proofs?${new URLSearchParams({ deck, card: card.id })}`);
    const figure = ({ title, scene }) => make("figure", drawn(scene, game, find), make("figcaption", title));
    if (reply) scenes.replaceChildren(...(reply.witnesses?.map(figure) ?? notes([reply.problem])));
  };
  if (cards.length) menu.onchange();
  const about = make("p.soft", "For each connector of a card, a position in which it joins, replayed by the rules.");
  const element = box("Witnesses", about, menu, scenes);
  element.classList.add("wide");
  return element;
}

function connectorSection(connector, game, find) {
  const { name, claims, can_claim, twins, more_twins } = connector;
  const claimBoxes = claims.map(({ title, verdict, reason, hint, witness, unshown, causes }) => {
    const more = unshown && make("p.soft", `and ${counted(unshown, "more card")}`);
    const scene = witness && drawn(witness, game, find);
    const heading = [title, " ", make(`span.verdict.${verdict.replace(" ", "-")}`, verdict)];
    return box(heading, sentence(reason), sentence(hint), ...notes(causes), scene, more);
  });
  const groups = twins?.flatMap(([words, cards]) => [
    sentence(words),
    make("div.cards", ...cards.map((card) => looseCard(card, find))),
  ]);
  const more = more_twins && make("p.soft", `and ${counted(more_twins, "more group")}`);
  return section(
    name,
    claims.length ? counted(claims.length, "claim") : can_claim && "no claims: list some under prove in game.yaml",
    provedBox(connector),
    ...claimBoxes,
    groups?.length && box("Twins", ...groups, more),
    connector.lacking && missingTiles(connector, game.version),
  );
}
