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
export async function ask(address) {
  const reply = await fetch(address).catch(() => null);
  return reply?.ok ? reply.json() : { problem: { message: (await reply?.text()) ?? "the preview is not running" } };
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
