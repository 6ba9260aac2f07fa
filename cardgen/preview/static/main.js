// Follows the server's editions, and keeps the views up to date with them and with the settings.

import { showCards } from "./cards.js";
import { listDesigns, matching } from "./designs.js";
import { showDetail } from "./detail.js";
import { byId, refill, setText } from "./dom.js";
import { showBoards, showSheets } from "./paper.js";
import { showPanel, showStatus, tally } from "./problems.js";
import { choose, onChange, restore, settings } from "./settings.js";

const RETRY_MS = 400;
const root = document.documentElement;
let game;
let designs = [];

function show() {
  for (const name of ["view", "cut", "bleed", "safe"]) root.dataset[name] = settings[name];
  root.style.setProperty("--zoom", settings.zoom / 100);
  setText(byId("percent"), `${settings.zoom}%`);
  for (const view of ["cards", "boards", "sheets"]) byId(view).hidden = view !== settings.view;
  if (!game) return;
  if (settings.view === "boards" && !game.boards.length) return choose({ view: "cards" });
  const found = matching(designs, settings);
  if (settings.view === "cards") showCards(designs, found);
  if (settings.view === "boards") showBoards(game);
  if (settings.view === "sheets") showSheets(game);
  showDetail(game, designs, found);
}

function receive(edition) {
  const isFirst = !game;
  game = edition;
  designs = listDesigns(game);
  const isFaulty = game.problems[0]?.severity === "error";
  document.title = `${isFaulty ? "✕ " : ""}${game.name} · cardgen preview`;
  setText(byId("name"), game.name);
  root.style.setProperty("--bleed", game.bleed);
  byId("boards-tab").hidden = !game.boards.length;
  byId("sides").hidden = settings.sides === "both" && !designs.some(({ back }) => back);
  showVariants();
  holdScroll();
  showPanel(game, designs);
  if (isFirst && !designs.length && game.boards.length && settings.view === "cards") choose({ view: "boards" });
  show();
  if (isFirst) scrollTo(0, history.state?.scroll ?? 0);
  root.dataset.version = game.version;
}

function showVariants() {
  const names = [...new Set(game.decks.flatMap((deck) => deck.variants.map(({ name }) => name)))];
  const menu = byId("variant");
  refill(menu, names, () => [new Option("All variants", ""), ...names.map((name) => new Option(name, name))]);
  menu.value = names.includes(settings.variant) ? settings.variant : "";
  menu.hidden = names.length < 2;
}

/** A half-written table makes the page shorter for a moment, which would lose the place. The user lets it go. */
function holdScroll() {
  document.body.style.minHeight = `${scrollY + innerHeight}px`;
}

function releaseScroll() {
  document.body.style.minHeight = "";
}

/** The server answers as soon as it has an edition that this page has not seen. */
async function follow() {
  let isLost = false;
  for (;;) {
    // A browser opens only six connections to a server, so a hidden tab lets go of its own.
    while (document.hidden && game)
      await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
    const hiding = new AbortController();
    document.onvisibilitychange = () => hiding.abort();
    let edition;
    try {
      const reply = await fetch(`game?seen=${isLost ? "" : (game?.version ?? "")}`, { signal: hiding.signal });
      edition = reply.status === 204 ? null : await reply.json();
    } catch {
      if (hiding.signal.aborted) continue;
      isLost = true;
      showStatus("offline", "Preview stopped");
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
    if (!edition) continue;
    isLost = false;
    try {
      receive(edition);
      showStatus(edition.problems[0]?.severity ?? "ok", tally(edition.problems) || "No problems");
    } catch (problem) {
      reportError(problem);
      showStatus("offline", "This page is out of date: reload it");
    }
  }
}

onChange((changes) => {
  const isSearch = "search" in changes && !("view" in changes);
  if (isSearch && settings.view !== "cards") return choose({ view: "cards" });
  if (["view", "search", "variant"].some((name) => name in changes)) {
    releaseScroll();
    scrollTo(0, 0);
  }
  show();
});

// The cards arrive too late for the browser to find its own place again after a reload.
addEventListener("beforeunload", () => history.replaceState({ scroll: scrollY }, ""));
for (const gesture of ["wheel", "touchmove", "pointerdown", "keydown"]) addEventListener(gesture, releaseScroll);
byId("status").onclick = () => root.classList.toggle("panel-toggled");
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search") || byId("detail").open) return;
  event.preventDefault();
  byId("search").select();
});

restore();
follow();
