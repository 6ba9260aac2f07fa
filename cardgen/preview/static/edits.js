// The one path by which the page changes files: edits in order, undo and redo, and what could not be saved.

import { ask, button, byId, capitalized, make } from "./dom.js";

const notices = make("div.notices");
const listeners = [];
let queue = Promise.resolve();
let waiting = 0;
let labels = {};

/** Why no file may be changed, as a problem; null if they may. */
export let readOnly = { message: "the preview is starting" };

/** `listener` is called when undo or redo has changed files, and when `readOnly` is known. */
export function onHistory(listener) {
  listeners.push(listener);
}

/**
 * Post an edit, after those before it. `request()` gives its JSON only then, so that it can quote the version of a file
 * that they left. It gives `{ reply }`, or `{ problem }` if nothing was written: pass that to `showRefusal`.
 */
export function postEdit(kind, request = () => ({}), then = (answer) => answer) {
  waiting++;
  const turn = queue.then(async () => then(await send(kind, request)));
  queue = turn.catch(reportError).finally(() => waiting--);
  return turn;
}

async function send(kind, request) {
  let reply;
  try {
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify(await request());
    // Under the page's own policy, some browsers would withhold the Origin that the server asks for.
    reply = await fetch(`edit/${kind}`, { method: "POST", headers, body, referrerPolicy: "same-origin" });
  } catch {
    return { problem: { message: "the preview is not running", hint: "start it again on the same port" } };
  }
  if (reply.headers.get("Content-Type") !== "application/json") return { problem: { message: await reply.text() } };
  const answer = await reply.json();
  if (!answer.problem) showLabels(answer);
  return answer;
}

/** Asked at the start, and after each snapshot, since another tab may have made edits. */
export async function loadHistory() {
  const answer = await ask("history");
  if (!("undo" in answer)) return;
  const isNew = readOnly?.message !== answer.problem?.message;
  readOnly = answer.problem;
  if (!waiting) showLabels(answer);
  if (isNew) for (const listener of listeners) listener();
}

function showLabels(answer) {
  labels = answer;
  for (const control of document.querySelectorAll("[data-history]")) {
    const verb = control.dataset.history;
    control.hidden = Boolean(readOnly);
    control.ariaDisabled = !labels[verb];
    control.title = `${capitalized(verb)} ${labels[verb] ?? ""}`.trim();
  }
}

async function reverse(verb) {
  if (readOnly || !(labels[verb] || waiting)) return;
  const { problem } = await postEdit(verb);
  if (problem) showRefusal(problem, "", `Cannot ${verb}`);
  for (const listener of listeners) listener();
}

/** Says why something was not saved. `typed` stays there, to be copied, until the notice is closed. */
export function showRefusal({ message, hint }, typed = "", title = "Not saved") {
  const kept = typed && Object.assign(make("textarea"), { value: typed, readOnly: true, ariaLabel: "What you typed" });
  return showNotice("error", make("b", title), make("p", message), hint && make("p.soft", `Hint: ${hint}`), kept);
}

export function showNotice(tone, ...children) {
  const close = Object.assign(
    button(".close", () => notice.remove(), "✕"),
    { ariaLabel: "Close" },
  );
  const notice = Object.assign(make(`div.problem.${tone}`, ...children, close), { role: "alert" });
  for (const old of [...notices.children]) if (!old.querySelector("textarea")) old.remove();
  notices.append(notice);
  placeNotices();
  return notice;
}

/** Nothing outside an open dialog can be clicked. */
function placeNotices() {
  const parent = byId("detail").open ? byId("detail") : document.body;
  if (notices.parentNode !== parent) parent.append(notices);
}

new MutationObserver(placeNotices).observe(byId("detail"), { attributeFilter: ["open"] });
for (const control of document.querySelectorAll("[data-history]"))
  control.onclick = () => reverse(control.dataset.history);
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const isTyping = event.target.matches("textarea, input:is([type=text], [type=search], [type=number], :not([type]))");
  // Play has an Undo of its own.
  const isPlaying = document.documentElement.dataset.view === "play";
  if (!(event.ctrlKey || event.metaKey) || event.altKey || isTyping || isPlaying || !["y", "z"].includes(key)) return;
  event.preventDefault();
  reverse(key === "y" || event.shiftKey ? "redo" : "undo");
});
addEventListener("beforeunload", (event) => waiting && event.preventDefault());
