// The Cards view: each deck and variant as a grid of tiles.

import { faceOf } from "./designs.js";
import {
  button,
  byId,
  counted,
  createSection,
  make,
  millimeters,
  refill,
  setText,
  sync,
  updateSection,
} from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { problemNote, staleTag } from "./problems.js";
import { choose, settings } from "./settings.js";

// Beyond this many tiles a page grows sluggish, so the rest wait until they are scrolled to.
const TILES_AT_ONCE = 2400;
const MOST_PROBLEMS_ON_A_TILE = 3;
let limit = TILES_AT_ONCE;
let showMore;

const end = make("p.empty");
const sections = make("div");
byId("cards").append(sections, end);
new IntersectionObserver(([entry]) => entry.isIntersecting && showMore?.(), { rootMargin: "1500px" }).observe(end);

export function showCards(designs, found) {
  const listed = found.filter((design) => settings.sides !== "back" || design.back);
  const whole = Map.groupBy(designs, groupKey);
  const groups = [...Map.groupBy(listed.slice(0, limit), groupKey)].map(([key, members]) => ({ key, members }));
  const matches = Map.groupBy(listed, groupKey);
  sync(sections, groups, createSection, (section, { key, members }) => {
    showGroup(section, members, whole.get(key), matches.get(key).length);
  });
  showMore =
    listed.length <= limit
      ? null
      : () => {
          limit += TILES_AT_ONCE;
          showCards(designs, found);
        };
  setText(end, listed.length ? "" : whyEmpty(designs, found));
}

const groupKey = ({ deck, variant }) => `${deck.name}/${variant?.id ?? ""}`;

/** Photographs are sent coarse, unless the zoom would show it. */
const isLarge = () => settings.zoom * devicePixelRatio > 190;

function whyEmpty(designs, found) {
  if (!designs.length) return "There are no cards to show yet.";
  return found.length ? "These cards have no backs." : `No card has “${settings.search.trim()}” in any cell.`;
}

function showGroup(section, members, all, matches) {
  const [{ deck, variant }] = all;
  const printed = all.filter((design) => design.card.count);
  const copies = printed.reduce((sum, design) => sum + design.card.count, 0);
  const size = deck.outlines ? deck.about.replace(" x ", " × ") : millimeters(deck.size);
  const about = [counted(copies, deck.piece), counted(printed.length, "design"), size];
  if (matches < all.length) about.unshift(`${matches.toLocaleString("en")} shown`);
  const { grid } = updateSection(section, variant ? `${deck.name} · ${variant.name}` : deck.name, about.join(" · "));

  // A back that all the cards share is shown once, ahead of them.
  const drawn = all.filter((design) => design.front);
  const shared =
    settings.sides === "both" && drawn.length > 1 && drawn.every(({ back }) => back && back === drawn[0].back);
  const sides = settings.sides !== "both" ? [settings.sides] : shared ? ["front"] : ["front", "back"];
  const tiles = members.map((design) => cardTile(design, sides));
  if (shared) tiles.unshift(backTile(drawn.find(({ stale }) => !stale) ?? drawn[0], copies));
  sync(grid, tiles, createTile, updateTile);
}

function cardTile(design, sides) {
  const { key, card, problems, stale, deck } = design;
  const faces = sides.filter((side) => design[side]).map((side) => faceOf(design, side, isLarge()));
  const blank = faces.length ? null : card.count ? "Not drawn" : "Shelved";
  return { key, opens: key, name: card.name, count: `×${card.count}`, faces, blank, size: deck.size, problems, stale };
}

function backTile(design, copies) {
  const name = `Back of all ${copies.toLocaleString("en")}`;
  const faces = [{ ...faceOf(design, "back", isLarge()), label: name }];
  return {
    key: "",
    opens: design.key,
    name,
    count: "",
    faces,
    size: design.deck.size,
    problems: [],
    stale: design.stale,
  };
}

function createTile({ key }) {
  const caption = make("span.caption", Object.assign(make("span.name"), { dir: "auto" }), make("span.count"));
  const opener = button(".opener", () => choose({ card: tile.opens }), make("span.faces"), caption);
  const tile = make(key ? "article.tile" : "article.tile.shared", opener, make("div.notes"));
  tile.dataset.design = key;
  return tile;
}

function updateTile(tile, item) {
  // An outline may be long. A face's address changes with it, so it need not be compared.
  const shown = JSON.stringify(item, (key, value) => (key === "outline" ? undefined : value));
  if (tile.shown === shown && !tile.querySelector("[data-failure]")) return;
  const { opens, name, count, faces, blank, size, problems, stale } = item;
  const [[holder, caption], notes] = [tile.firstChild.children, tile.lastChild];
  Object.assign(tile, { shown, opens });
  tile.style.cssText = `--width:${size[0]};--height:${size[1]};--faces:${faces.length || 1}`;
  tile.dataset.severity = problems[0]?.severity ?? "";
  setText(caption.firstChild, name);
  caption.firstChild.title = name;
  setText(caption.lastChild, count);
  if (blank)
    sync(
      holder,
      [{ key: blank }],
      () => make("span.face.blank", blank),
      () => {},
    );
  else sync(holder, faces, createFace, showFace);
  const more = problems.length - MOST_PROBLEMS_ON_A_TILE;
  refill(notes, [problems, stale], () => [
    stale && staleTag(),
    ...problems.slice(0, MOST_PROBLEMS_ON_A_TILE).map((problem) => problemNote(problem)),
    more > 0 && make("p.soft", `and ${counted(more, "more problem")}`),
  ]);
}
