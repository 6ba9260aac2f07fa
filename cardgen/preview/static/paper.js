// The Boards and Print sheets views.

import { byId, createSection, make, millimeters, refill, setText, sync, updateSection } from "./dom.js";
import { createFace, showFace } from "./pictures.js";
import { problemNote, staleTag } from "./problems.js";

let asked;

export function showBoards(game) {
  const boards = game.boards.map((board) => ({ key: board.name, ...board }));
  sync(byId("boards"), boards, createSection, (section, { name, size, front, stale }) => {
    const { notes, grid } = updateSection(section, name, millimeters(size));
    const problems = game.problems.filter(({ deck }) => deck === name);
    refill(notes, [problems, stale], () => [stale && staleTag(), ...problems.map((problem) => problemNote(problem))]);
    sync(grid, [{ key: "front", address: `large/${front}`, label: name, size }], createFace, showFace);
  });
}

export async function showSheets(game) {
  if (asked === game.version) return;
  const version = (asked = game.version);
  const reply = await fetch("sheets").catch(() => null);
  const failure = reply?.ok ? null : { message: (await reply?.text()) ?? "the preview is not running" };
  const files = failure ? [{ name: "sheets", pages: [], problems: [failure] }] : await reply.json();
  if (asked !== version) return;
  const isRefused = game.problems.some(({ severity }) => severity === "error");
  sync(
    byId("sheets"),
    files.map((file) => ({ key: file.name, ...file })),
    createSection,
    (section, file) => {
      const { notes, grid } = updateSection(section, `${file.name}.pdf`, file.about ?? "");
      refill(notes, [file.problems, isRefused], () => [
        ...file.problems.map((problem) => problemNote(problem)),
        isRefused && make("span.tag", "Not built until the errors are mended"),
      ]);
      const pages = file.pages.map(([key, label]) => ({ key: label, address: `sheet/${key}`, label, size: file.size }));
      sync(
        grid,
        pages,
        () => make("figure", createFace(), make("figcaption")),
        (figure, page) => {
          showFace(figure.firstChild, page);
          setText(figure.lastChild, page.label);
        },
      );
    },
  );
}
