// Follows the server's snapshots, and keeps the views up to date with them and with the settings.

import { showCards } from "./cards.js";
import { listDesigns, matching } from "./designs.js";
import { showDetail } from "./detail.js";
import { byId, refill, setText } from "./dom.js";
import { loadHistory } from "./edits.js";
import { showLayout } from "./layout.js";
import { showBoards, showSheets } from "./boards_and_sheets.js";
import { holdScroll, markPlace, releaseScroll, restoreScroll, returnToPlace, switchPage } from "./scroll.js";
import { showOdds } from "./odds.js";
import { acceptPictures } from "./picture_drop.js";
import { leavePlay, showPlay } from "./play.js";
import { showPlaytest } from "./playtest.js";
import { showProofs } from "./proofs.js";
import { countProblems, showPanel, showStatus } from "./problems.js";
import { choose, onChange, remember, restore, settings } from "./settings.js";
import { showTable } from "./table.js";

const RETRY_MS = 400;
const root = document.documentElement;
let game;
let designs = [];

async function show() {
  markPlace();
  for (const name of ["view", "cut", "bleed", "safe"]) root.dataset[name] = settings[name];
  root.style.setProperty("--zoom", settings.zoom / 100);
  setText(byId("percent"), `${settings.zoom}%`);
  root.classList.toggle("zoomed", settings.zoom > 75);
  for (const { value } of document.getElementsByName("view")) byId(value).hidden = value !== settings.view;
  if (settings.panel) root.dataset.panel = settings.panel;
  else delete root.dataset.panel;
  if (!game) return;
  if (settings.view === "boards" && !game.boards.length) return choose({ view: "cards" });
  const found = matching(designs, settings);
  if (settings.view === "cards") showCards(designs, found);
  if (settings.view === "table") showTable(game, designs);
  if (settings.view === "layout") showLayout(game, designs);
  if (settings.view === "boards") showBoards(game);
  showDetail(game, designs, found);
  returnToPlace();
  if (settings.view === "sheets") await showSheets(game);
  if (settings.view === "proofs") await showProofs(game, designs);
  if (settings.view === "odds") await showOdds(game);
  if (settings.view === "playtest") showPlaytest(game);
  if (settings.view === "play") await showPlay(game, designs);
  else leavePlay();
}

function receive(snapshot) {
  const isFirst = !game;
  const wasFaulty = game?.problems[0]?.severity === "error";
  game = snapshot;
  designs = listDesigns(game);
  const isFaulty = game.problems[0]?.severity === "error";
  if (isFaulty && !wasFaulty && settings.panel === "closed" && innerWidth < 860) remember({ panel: "" });
  document.title = `${isFaulty ? "✕ " : ""}${game.name} · cardgen preview`;
  setText(byId("name"), game.name);
  root.style.setProperty("--bleed", game.bleed);
  byId("boards-tab").hidden = !game.boards.length;
  byId("sides").hidden = settings.sides === "both" && !designs.some(({ back }) => back);
  showVariants();
  showLanguages();
  loadHistory();
  holdScroll();
  showPanel(game, designs);
  if (isFirst && !designs.length && game.boards.length && settings.view === "cards") choose({ view: "boards" });
  show().then(() => isFirst && restoreScroll(), reportError);
  root.dataset.version = game.version;
}

function showVariants() {
  const names = [...new Set(game.decks.flatMap((deck) => deck.variants.map(({ name }) => name)))];
  const menu = byId("variant");
  refill(menu, names, () => [new Option("All variants", ""), ...names.map((name) => new Option(name, name))]);
  menu.value = names.includes(settings.variant) ? settings.variant : "";
  menu.hidden = names.length < 2;
}

function showLanguages() {
  const menu = byId("language");
  refill(menu, game.languages, () => game.languages.map((code, place) => new Option(code, place ? code : "")));
  menu.value = game.language;
  menu.hidden = game.languages.length < 2;
}

/** The server answers as soon as it has a snapshot that this page has not seen. */
async function follow() {
  let isLost = false;
  for (;;) {
    // A browser opens only six connections to a server, so a hidden tab lets go of its own.
    while (document.hidden && game)
      await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
    const hiding = new AbortController();
    document.onvisibilitychange = () => hiding.abort();
    let snapshot;
    try {
      const reply = await fetch(`game?seen=${isLost ? "" : (game?.version ?? "")}`, { signal: hiding.signal });
      snapshot = reply.status === 204 ? null : await reply.json();
    } catch {
      if (hiding.signal.aborted) continue;
      isLost = true;
      showStatus("offline", "Preview stopped");
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
    if (!snapshot) continue;
    isLost = false;
    try {
      receive(snapshot);
      showStatus(snapshot.problems[0]?.severity ?? "ok", countProblems(snapshot.problems) || "No problems");
    } catch (problem) {
      reportError(problem);
      showStatus("offline", "This page is out of date: reload it");
    }
  }
}

onChange((changes) => {
  const isSearch = "search" in changes && !("view" in changes);
  if (isSearch && !["cards", "table"].includes(settings.view)) return choose({ view: "cards" });
  if (["view", "search", "variant"].some((name) => name in changes)) {
    releaseScroll();
    scrollTo(0, 0);
  }
  show();
});

byId("language").onchange = ({ target }) => {
  const secret = location.pathname.split("/")[1];
  switchPage(`/${secret}/${target.value && `lang/${target.value}/`}${location.hash}`);
};
// On a narrow screen the panel is a drawer, and in Play it is out of the way. There an error opens it.
byId("status").onclick = () => choose({ panel: byId("panel").checkVisibility() ? "closed" : "open" });
// The toolbar wraps on a narrow window.
new ResizeObserver(([{ target }]) => root.style.setProperty("--header", `${target.offsetHeight}px`)).observe(
  document.querySelector("header"),
);
document.querySelector("main").onclick = ({ target }) => {
  const card = target.closest("[data-opens]")?.dataset.opens;
  if (card) choose({ card });
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("#search, textarea") || byId("detail").open) return;
  event.preventDefault();
  byId("search").select();
});

acceptPictures(() => [game, designs]);
restore();
follow();
