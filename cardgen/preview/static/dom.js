// Building the page. Users' words only ever become text nodes.

export const byId = (id) => document.getElementById(id);

/** `make("p.note", child, "text")`. Empty children are left out. */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

export function button(selector, onclick, ...children) {
  return Object.assign(make(`button${selector}`, ...children), { type: "button", onclick });
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export const millimeters = (size) => `${size.map((side) => +side.toFixed(1)).join(" × ")} mm`;

/**
 * Give `parent` a child for each item. The child that had an item's `key` before is kept and not moved, and with it
 * stay its picture, the focus and the scroll position.
 */
export function sync(parent, items, create, update) {
  const wanted = new Set(items.map((item) => item.key));
  const kept = new Map();
  for (const child of [...parent.children]) {
    if (wanted.has(child.key)) kept.set(child.key, child);
    else child.remove();
  }
  let next = parent.firstElementChild;
  for (const item of items) {
    const child = kept.get(item.key) ?? Object.assign(create(item), { key: item.key });
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
    update(child, item);
  }
}

/** Build `parent`'s children anew, but only if the `data` that they show has changed. */
export function refill(parent, data, build) {
  const shown = JSON.stringify(data);
  if (parent.shown !== shown) parent.replaceChildren(...build().filter(Boolean));
  parent.shown = shown;
}

/** The server's JSON, or else `{ problem }`. */
export async function ask(address, options) {
  const reply = await fetch(address, options).catch(() => null);
  return reply?.ok ? reply.json() : { problem: { message: (await reply?.text()) ?? "the preview is not running" } };
}

/** The server's JSON for a view, which is dimmed meanwhile. Null if it has this already, or has asked again since. */
export async function askFor(view, version, address) {
  const question = `${version} ${address}`;
  if (view.asked === question) return null;
  view.asked = question;
  view.ariaBusy = "true";
  const reply = await ask(address);
  if (view.asked !== question) return null;
  view.ariaBusy = "false";
  // The preview may be back in a moment.
  if (reply.problem) view.asked = "";
  return reply;
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A titled group of pieces. */
export const createSection = () =>
  make("section", make("h2", make("span"), make("small")), make("div"), make("div.grid"));

export function updateSection(section, title, about) {
  const [heading, notes, grid] = section.children;
  setText(heading.firstChild, title);
  setText(heading.lastChild, about);
  return { notes, grid };
}

/** A titled group of boxes, for a view that is built anew each time. */
export const section = (title, about, ...boxes) =>
  make("section", make("h2", make("span", title), make("small", about)), make("div.grid", ...boxes));
export const box = (title, ...children) => make("article.box", make("h3", ...[title].flat()), ...children);
export const sentence = (text) => text && make("p", `${capitalized(text)}.`);
export const field = (label, control) => make("label.field", make("span", label), control);
