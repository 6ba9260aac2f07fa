// The tiles that a connector's set lacks, as diagrams: a color for each kind, and a curve for each path.

import { askFor, button, counted, make } from "./dom.js";
import { makeSvg } from "./pictures.js";
import { problemNote } from "./problems.js";

const AT_ONCE = 120;
const COLORS = ["#009e73", "#e69f00", "#0072b2", "#cc79a7", "#d55e00", "#56b4e9", "#f0e442", "#777"];
/** For each shape, its number of sides and the angle of the corner at which the first begins. */
const POLYGONS = { square: [4, -135], hex: [6, -90], "flat-hex": [6, -120] };
/** Which connectors' lists the user has opened or closed. */
const opened = new Map();

/** The list is open only if a claim asks for a complete set. */
export function missingTiles({ name, lacking, possible, must_be_complete }, version) {
  const title = `The set lacks ${lacking.toLocaleString("en")} of the ${counted(possible, "possible design")}`;
  const body = make("div.missing");
  const summary = make("summary", must_be_complete ? title : "Show the designs that the set could still have");
  const details = make("details.box.wide", summary, body);
  details.ontoggle = async () => {
    if (details.open === must_be_complete) opened.delete(name);
    else opened.set(name, details.open);
    const reply = details.open && (await askFor(body, version, `proofs?${new URLSearchParams({ missing: name })}`));
    if (reply?.problem) body.replaceChildren(problemNote(reply.problem));
    else if (reply) body.replaceChildren(must_be_complete ? "" : make("p", `${title}.`), ...listed(reply, lacking));
  };
  details.open = opened.get(name) ?? must_be_complete;
  return details;
}

function listed(set, lacking) {
  const { tiles, kinds, rows } = set;
  const legend = kinds.map((kind) => {
    const swatch = make("i");
    swatch.style.background = colorOf(kind, kinds);
    return make("span", swatch, kind);
  });
  const grid = make("div.cards");
  const more = button(".action", showMore);
  function showMore() {
    const start = grid.childElementCount;
    grid.append(...tiles.slice(start, start + AT_ONCE).map((tile) => diagram(tile, set)));
    const left = tiles.length - grid.childElementCount;
    Object.assign(more, { hidden: !left, textContent: `Show more (${left.toLocaleString("en")} left)` });
  }
  showMore();
  const copy = button(".action", () => navigator.clipboard.writeText(rows).then(() => copy.append(" ✓")), "Copy as CSV rows");
  const limit = lacking > tiles.length ? make("p.soft", `These are the first ${tiles.length.toLocaleString("en")}.`) : "";
  return [make("p.legend", ...legend), grid, limit, make("p.legend", more, copy)];
}

function colorOf(kind, kinds) {
  const index = kinds.indexOf(kind);
  if (index < 0) return "#fff";
  // A kind called red must not be drawn green.
  if (/^[a-z]+$/i.test(kind) && CSS.supports("color", kind)) return kind;
  return COLORS[index] ?? `hsl(${index * 137} 45% 65%)`;
}

/** The tile lies in a circle of radius 1 about the origin. */
function diagram([sides, paths], { kinds, shape, ports }) {
  const [count, start] = POLYGONS[shape] ?? POLYGONS.square;
  const corner = (index) => [Math.cos, Math.sin].map((axis) => axis(((start + (360 * index) / count) * Math.PI) / 180));
  const along = (side, share) => corner(side).map((from, axis) => from + share * (corner(side + 1)[axis] - from));
  const areas = sides.map((kind, side) => {
    const edge = side ? 0.95 : -0.95;
    const points = shape === "chain" ? [0, -0.6, edge, -0.6, edge, 0.6, 0, 0.6] : [0, 0, corner(side), corner(side + 1)];
    return makeSvg("polygon", { points, fill: colorOf(kind, kinds), class: kind ? "kind" : "" });
  });
  const outline = makeSvg("polygon", { class: "edge", points: sides.map((_, side) => corner(side)) });
  // A path leaves its port at a right angle to the side.
  const end = (port) => {
    const side = Math.floor((port - 1) / ports);
    const point = along(side, (((port - 1) % ports) + 1) / (ports + 1));
    return [point, point.map((value, axis) => value - 0.6 * along(side, 0.5)[axis])];
  };
  const curves = paths.map(([from, to]) => makeSvg("path", { d: `M${end(from)[0]}C${end(from)[1]} ${end(to).reverse()}` }));
  const words = [sides.filter(Boolean).join(", "), paths.map((path) => path.join("\u2011")).join(", ")].filter(Boolean);
  const viewBox = shape === "square" ? "-.75 -.75 1.5 1.5" : "-1 -1 2 2";
  const picture = makeSvg("svg", { viewBox, "aria-hidden": true }, ...areas, shape === "chain" ? "" : outline, ...curves);
  return make("figure", picture, make("figcaption", words.join("; ")));
}
