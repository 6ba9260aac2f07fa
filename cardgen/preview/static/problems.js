// Diagnostics: on a card, in the panel beside the cards, and as the page's status.

import { button, byId, counted, make, refill, setText } from "./dom.js";
import { choose } from "./settings.js";

const MOST_LISTED = 200;

export const place = ({ file, line }) => (line ? `${file}:${line}` : file);
export const staleTag = () => make("span.tag", "Last good version");

export function problemNote({ severity = "error", code, message, hint, file, line }, ...more) {
  return make(
    `div.problem.${severity}`,
    make(
      "p.where",
      make("b", code ? `${severity}[${code}]` : severity),
      " ",
      file && make("code", place({ file, line })),
    ),
    make("p", message),
    hint && make("p.soft", `Hint: ${hint}`),
    ...more,
  );
}

export function showPanel(game, designs) {
  const isStale = [...designs, ...game.boards].some((piece) => piece.stale);
  const owners = new Map(
    designs.toReversed().flatMap((design) => design.problems.map((problem) => [problem, design.key])),
  );
  const listed = game.problems.slice(0, MOST_LISTED).map((problem) => ({ problem, card: owners.get(problem) }));
  const unlisted = game.problems.length - listed.length;
  refill(byId("panel"), [listed, unlisted, isStale, game.proved, game.notes], () => [
    isStale && make("p.stale", "A save broke something. What is marked as old is its last good version."),
    listed.length && make("h2", "Problems"),
    ...listed.map(({ problem, card }) =>
      problemNote(problem, card && button(".link", () => choose({ card }), "Show the card")),
    ),
    unlisted && make("p.soft", `and ${counted(unlisted, "more problem")}, which cardgen validate --json lists`),
    ...sentences("Proved", "ul.proved", game.proved),
    ...sentences("Notes", "ul", game.notes),
  ]);
}

function sentences(title, list, lines) {
  return lines.length ? [make("h2", title), make(list, ...lines.map((line) => make("li", line)))] : [];
}

export function countProblems(problems) {
  const counts = ["error", "warning"].map((severity) => [
    severity,
    problems.filter((problem) => problem.severity === severity).length,
  ]);
  return counts
    .filter(([, number]) => number)
    .map(([severity, number]) => counted(number, severity))
    .join(", ");
}

/** Rules in Python may break late in a game, where the check after a save did not get. It stands until the next save. */
export function showIfRulesFailed(problem) {
  if (problem?.file?.toLowerCase().endsWith(".py")) showStatus("error", `Error at ${place(problem).split(/[\\/]/).at(-1)}`);
}

/** `state` is ok, warning, error or offline. */
export function showStatus(state, words) {
  byId("status").dataset.state = state;
  setText(byId("status").firstChild, words);
}
