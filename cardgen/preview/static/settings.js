// What the user has chosen. It is kept in the address, so a reload or a bookmark keeps it too.

const DEFAULTS = {
  view: "cards",
  search: "",
  variant: "",
  sides: "both",
  cut: "",
  bleed: "",
  safe: "",
  zoom: "75",
  card: "",
  deck: "",
  edited: "",
  side: "front",
  players: "",
  seat: "0",
  bot: "",
  seed: "",
  moves: "",
  paused: "",
  panel: "",
  oddsDeck: "",
  hand: "7",
  wants: "",
};
const listeners = [];
let saving;
let isGoingBack = false;

export const settings = { ...DEFAULTS };

export function onChange(listener) {
  listeners.push(listener);
}

export function choose(wanted) {
  const changes = Object.fromEntries(Object.entries(wanted).filter(([name, value]) => value !== settings[name]));
  remember(changes);
  for (const listener of listeners) listener(changes);
}

/** Change settings and the address, without redrawing. */
export function remember(changes) {
  Object.assign(settings, changes);
  showInControls();
  // Browsers refuse a page that changes its address too often.
  clearTimeout(saving);
  saving = setTimeout(save, "card" in changes ? 0 : 100);
}

/** An open card has an entry of its own in the history, so that Back closes it. */
function save() {
  if (isGoingBack) return;
  const changed = Object.entries(settings).filter(([name, value]) => value !== DEFAULTS[name]);
  const address = changed.length ? `#${new URLSearchParams(changed)}` : location.pathname;
  if (settings.card && !given().has("card")) history.pushState({ isCard: true }, "", address);
  else if (settings.card || !history.state?.isCard) history.replaceState(history.state, "", address);
  else {
    isGoingBack = true;
    history.back();
  }
}

const given = () => new URLSearchParams(location.hash.slice(1));

function onHistoryStep({ state }) {
  const wasOurs = isGoingBack;
  isGoingBack = false;
  if (wasOurs) save();
  else if (settings.card && state && !given().has("card")) choose({ card: "" });
  // The rest of a card's entry may be older than the game that is being played.
  else if (state?.isCard) choose({ card: given().get("card") ?? "" });
  else restore();
}

function showInControls() {
  for (const control of document.querySelectorAll("input[name], select[name], textarea[name]")) {
    const value = settings[control.name];
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
}

function readControl({ target }) {
  const value = target.type === "checkbox" && !target.checked ? "" : target.value;
  if (!target.name || value === settings[target.name]) return;
  choose({ [target.name]: value, ...(target.name === "players" && { moves: "" }) });
}

export function restore() {
  // An entry with no state is one whose address was typed.
  history.replaceState(history.state ?? {}, "");
  choose({ ...DEFAULTS, ...Object.fromEntries([...given()].filter(isUsable)) });
}

function isUsable([name, value]) {
  if (!Object.hasOwn(DEFAULTS, name)) return false;
  const choices = [...document.querySelectorAll(`[type=radio][name=${name}]`)].map((radio) => radio.value);
  return choices.length ? choices.includes(value) : name !== "zoom" || value > 0;
}

addEventListener("popstate", onHistoryStep);
addEventListener("input", readControl);
addEventListener("change", readControl);
