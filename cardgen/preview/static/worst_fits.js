// Beside the card in the Layout tab: the cards whose text fits the selected box worst, or else any box.

import { faceOf } from "./designs.js";
import { ask, button, make, setText, sync } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { choose } from "./settings.js";

/** Trying every card takes the server as long as drawing them, so it waits until the edited card is on show. */
const PAUSE_MS = 250;
const [heading, cards] = [make("h2"), make("div")];
let asked;
let timer;
/** One question at a time, so that edits never queue behind them. */
let loading = Promise.resolve();
let fits = [];
let shown;

export const createFits = () => make("div.worst-fits", heading, cards);

export function showFits(editor, query) {
  const { game, box, layout, side } = editor;
  const isText = typeof box?.element === "number" && "text" in box.values;
  const question = JSON.stringify([game.version, query.deck, side, isText && box.element]);
  if (shown?.deck !== query.deck || shown.side !== side) fits = [];
  shown = query;
  showCards(editor);
  if (!layout?.boxes || asked === question) return;
  asked = question;
  clearTimeout(timer);
  cards.ariaBusy = true;
  const load = async () => {
    if (asked !== question) return;
    const answer = await ask(`fits?${new URLSearchParams({ ...query, ...(isText && { element: box.element }) })}`);
    if (asked !== question) return;
    fits = answer.fits ?? [];
    setText(heading, fits.length ? `Worst fit in ${isText ? "this" : "any"} box` : "");
    cards.ariaBusy = false;
    showCards(editor);
  };
  timer = setTimeout(() => (loading = loading.then(load).catch(reportError)), PAUSE_MS);
}

function showCards({ designs, design: open, side }) {
  const items = fits.flatMap((fit) => {
    const key = [open.deck.name, fit.variant, fit.card].filter(Boolean).join("/");
    const design = designs.find((other) => other.key === key);
    return design?.[side] ? [{ key, design, fit }] : [];
  });
  const create = ({ key }) => button(".partner", () => choose({ edited: key }), createFace(), make("span.name"), make("small"));
  sync(cards, items, create, (tile, { key, design, fit }) => {
    const [face, name, verdict] = tile.children;
    showFace(face, faceOf(design, side));
    tile.ariaCurrent = key === open.key;
    setText(name, design.card.name);
    verdict.className = fit.overflows ? "error" : fit.shrunk_by ? "warning" : "";
    const fills = `Fills ${Math.max(1, Math.round(fit.share * 100))}%`;
    setText(verdict, fit.overflows ? "Does not fit" : fit.shrunk_by ? `Shrunk to ${fit.points} pt` : fills);
  });
}
