// The chooser of ready layouts, which shows one of the designer's own cards in each.

import { faceOf } from "./designs.js";
import { ask, button, capitalized, make } from "./dom.js";
import { postEdit, readOnly, showRefusal } from "./edits.js";
import { createFace, showFace } from "./pictures.js";

export async function offerLooks(game, design) {
  const { deck, card, variant } = design;
  const about = { deck: deck.name, card: card.id, variant: variant?.id ?? "" };
  const { looks, problem } = await ask(`looks?${new URLSearchParams(about)}`);
  if (problem) return showRefusal(problem, "", "No looks to show");
  const choices = looks.map(({ look, error }) => {
    const face = createFace();
    // The version only tells the browser when to fetch it anew.
    const address = `edited-face?${new URLSearchParams({ ...about, look, version: game.version })}`;
    showFace(face, { ...faceOf(design, "front"), address, label: "", stale: false });
    const name = make("b", capitalized(look.replace("-", " ")));
    const choice = button(".opener", () => choose(look), face, name, error && make("small", capitalized(error)));
    return Object.assign(choice, { value: look, disabled: Boolean(readOnly) });
  });
  const close = Object.assign(button(".action", () => dialog.close(), "Cancel"), { autofocus: true });
  const help = readOnly
    ? `${capitalized(readOnly.message)}. ${capitalized(readOnly.hint ?? "")}`
    : "It becomes a new template, which you can go on to edit. The one that the deck has now is kept.";
  const dialog = make("dialog.looks", make("h2", `A look for ${deck.name}`), make("p.soft", help), make("div", ...choices), close);
  dialog.ariaLabel = "Ready layouts";
  dialog.onclose = () => dialog.remove();
  document.querySelector("dialog.looks")?.close();
  document.body.appendChild(dialog).showModal();

  async function choose(look) {
    dialog.close();
    const { problem } = await postEdit("look", () => ({ deck: deck.name, look }));
    if (problem) showRefusal(problem);
  }
}
