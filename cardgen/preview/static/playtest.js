// The Playtest view: bots play the game in the background, and the report is shown here.

import { byId, field, make } from "./dom.js";
import { createJob } from "./job.js";

const number = () => Object.assign(make("input"), { type: "number", min: 1, placeholder: "default" });
const [games, players] = [number(), number()];
const bots = Object.assign(make("input"), { placeholder: "smart", title: "smart or random, or one for each seat" });
const compare = Object.assign(make("input"), { type: "checkbox", checked: true });

const job = createJob({
  name: "playtest",
  verb: "Playtest",
  fields: [
    field("Games", games),
    field("Players", players),
    field("Bots", bots),
    make("label.check", compare, "Show what my edits have done"),
  ],
  read: () => ({ games: games.value, players: players.value, bots: bots.value, compare: compare.checked ? "yes" : "" }),
  draw({ report, compared, progress, problems, problem }, addressOf) {
    if (progress || problems || problem) return [];
    if (!report) return [make("p.soft", "Bots play whole games, and report on the seats, the endings and every card.")];
    const link = Object.assign(make("a.link", "Save the report"), { href: addressOf(report), download: report });
    const about = compared
      ? "Compared, on the same seeds, with the game as it was when this preview could first play it. "
      : "This is the game as it is. Edit it and playtest again, to see what the edits do. ";
    const frame = Object.assign(make("iframe"), { src: addressOf(report), title: "The playtest's report" });
    return [make("p.soft", about, link), frame];
  },
});
byId("playtest").append(job.element);

export const showPlaytest = job.show;
