// What the user has chosen. It is kept in the address, so a reload or a bookmark keeps it too.

const USUAL = {
  view: "cards",
  search: "",
  variant: "",
  sides: "both",
  cut: "",
  bleed: "",
  safe: "",
  zoom: "75",
  card: "",
};
const listeners = [];
let saving;

export const settings = { ...USUAL };

export function onChange(listener) {
  listeners.push(listener);
}

export function choose(changes) {
  Object.assign(settings, changes);
  showInControls();
  // Browsers refuse a page that changes its address too often.
  clearTimeout(saving);
  saving = setTimeout(save, 100);
  for (const listener of listeners) listener(changes);
}

function save() {
  const unusual = Object.entries(settings).filter(([name, value]) => value !== USUAL[name]);
  history.replaceState(history.state, "", unusual.length ? `#${new URLSearchParams(unusual)}` : location.pathname);
}

function showInControls() {
  for (const control of document.querySelectorAll("input[name], select[name]")) {
    const value = settings[control.name];
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
}

function readControl({ target }) {
  const value = target.type === "checkbox" && !target.checked ? "" : target.value;
  if (value !== settings[target.name]) choose({ [target.name]: value });
}

export function restore() {
  const given = new URLSearchParams(location.hash.slice(1));
  choose({ ...USUAL, ...Object.fromEntries([...given].filter(isUsable)) });
}

function isUsable([name, value]) {
  if (!Object.hasOwn(USUAL, name)) return false;
  const choices = [...document.querySelectorAll(`[type=radio][name=${name}]`)].map((radio) => radio.value);
  return choices.length ? choices.includes(value) : name !== "zoom" || value > 0;
}

addEventListener("hashchange", restore);
addEventListener("input", readControl);
addEventListener("change", readControl);
