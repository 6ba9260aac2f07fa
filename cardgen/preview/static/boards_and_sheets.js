// The Boards and Print sheets views.

import { ask, byId, createSection, make, millimeters, refill, setText, sync, updateSection } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { markPlace, returnToPlace } from "./scroll.js";
import { problemNote, staleTag } from "./problems.js";

const NO_SHEETS = "There are no sheets to show until the game has cards that can be read and drawn.";
let asked;

export function showBoards(game) {
  const boards = game.boards.map((board) => ({ key: board.name, ...board }));
  sync(byId("boards"), boards, createSection, (section, { name, size, safe, count, front, stale }) => {
    const { notes, grid } = updateSection(section, name, millimeters(size) + (count > 1 ? ` · ${count} copies` : ""));
    const problems = game.problems.filter(({ deck }) => deck === name);
    refill(notes, [problems, stale], () => [stale && staleTag(), ...problems.map((problem) => problemNote(problem))]);
    sync(grid, [{ key: "front", address: `large/${front}`, label: name, size, safe }], createFace, showFace);
  });
}

export async function showSheets(game) {
  if (asked === game.version) return;
  const version = (asked = game.version);
  const reply = await ask("sheets");
  const files = reply.problem ? [{ pages: [], problems: [reply.problem] }] : reply;
  if (asked !== version) return;
  if (!files.length) files.push({ pages: [], problems: [{ message: NO_SHEETS }] });
  markPlace();
  const isRefused = game.problems.some(({ severity }) => severity === "error");
  sync(
    byId("sheets"),
    files.map((file) => ({ key: file.name, ...file })),
    createSection,
    (section, file) => {
      const { notes, grid } = updateSection(section, file.name ? `${file.name}.pdf` : "", file.about ?? "");
      refill(notes, [file.problems, isRefused], () => [
        ...file.problems.map((problem) => problemNote(problem)),
        isRefused && make("span.tag", "Not built until the errors are fixed"),
      ]);
      const pages = file.pages.map(([key, label, guides]) => {
        const outline = { view: [0, 0, ...file.size], paths: file.guides[guides], trimmed: "none", whole: "none" };
        return { key: label, address: `sheet/${key}`, label, size: file.size, outline };
      });
      sync(
        grid,
        pages,
        () => make("figure", createFace(), make("figcaption")),
        (figure, page) => {
          showFace(figure.firstChild, page);
          figure.style.setProperty("--width", page.size[0]);
          setText(figure.lastChild, page.label);
        },
      );
    },
  );
  returnToPlace();
}
