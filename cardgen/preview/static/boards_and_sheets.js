// The Boards and Print sheets views.

import { askFor, byId, createSection, make, millimeters, refill, setText, sync, updateSection } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { printForm, showPrint } from "./print.js";
import { markPlace, returnToPlace } from "./scroll.js";
import { problemNote, staleTag } from "./problems.js";

const NO_SHEETS = "There are no sheets to show until the game has cards that can be read and drawn.";

const files = make("div");
byId("sheets").append(printForm, files);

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
  showPrint(game);
  const reply = await askFor(files, game.version, "sheets");
  if (!reply) return;
  const planned = reply.problem ? [{ pages: [], problems: [reply.problem] }] : reply;
  if (!planned.length) planned.push({ pages: [], problems: [{ message: NO_SHEETS }] });
  markPlace();
  const isRefused = game.problems.some(({ severity }) => severity === "error");
  sync(
    files,
    planned.map((file) => ({ key: file.name, ...file })),
    createSection,
    (section, file) => {
      const { notes, grid } = updateSection(section, file.name ? `${file.name}.pdf` : "", file.about ?? "");
      refill(notes, [file.problems, file.stale, isRefused], () => [
        file.stale && make("span.tag", "These sheets hold last good versions"),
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
