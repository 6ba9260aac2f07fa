// A job that the server runs in the background: its form, its progress, and whether its result is still true.

import { ask, button, make, refill, setText } from "./dom.js";
import { problemNote, showIfRulesFailed } from "./problems.js";

const POLL_MS = 250;

/**
 * `read` gives the form's values, as text, and `draw` the elements for a finished job's status.
 * Returns the job's `element`, and `show`, which is to be called with each version of the game.
 */
export function createJob({ name, verb, fields, read, draw }) {
  const start = Object.assign(make("button.action.primary", verb), { type: "submit" });
  const stop = button(".action", () => send({ stop: "yes" }), "Stop");
  const [bar, words] = [make("progress"), make("span.soft")];
  const running = Object.assign(make("div.running", stop, bar, words), { hidden: true });
  const old = Object.assign(make("p.stale", `The game has changed since this was made. Press ${verb} again.`), { hidden: true });
  const result = Object.assign(make("div.result"), { role: "status" });
  const form = make("form.form", ...fields, start, running);
  let version;
  let timer;
  let asked = 0;

  async function follow(request = ask(`job/${name}`)) {
    const turn = ++asked;
    clearTimeout(timer);
    const status = await request;
    if (turn !== asked) return;
    const { progress, problem, problems = [] } = status;
    running.hidden = !progress;
    start.disabled = Boolean(progress);
    if (progress) {
      const [step, done, total] = progress;
      Object.assign(bar, { max: total || 1, value: done, ariaLabel: step });
      setText(words, total > 1 ? `${step}: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : step);
      timer = setTimeout(follow, POLL_MS);
    }
    refill(result, progress ? null : status, () => [
      ...(problem ? [problem] : problems).map((found) => problemNote(found)),
      ...draw(status, (file) => `job/${name}/${encodeURIComponent(file)}?${status.version}-${status.run}`),
    ]);
    result.version = status.version;
    if (status.version === version) showIfRulesFailed(problems[0]);
    markIfOld();
  }

  const markIfOld = () => (old.hidden = !result.version || result.version === version || !result.childElementCount);

  function send(values) {
    const headers = { "Content-Type": "application/json" };
    return follow(ask(`job/${name}`, { method: "POST", headers, body: JSON.stringify(values) }));
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    send(read());
  };
  return {
    element: make("div.job", form, old, result),
    show(game) {
      if (version === game.version) return;
      version = game.version;
      markIfOld();
      follow();
    },
  };
}
