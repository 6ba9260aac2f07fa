// Above the print sheets: builds the PDFs in the background, and offers them.

import { counted, field, make } from "./dom.js";
import { createJob } from "./job.js";

const paper = make("select", new Option("As shown below", ""), new Option("A4", "a4"), new Option("Letter", "letter"));
const lowInk = Object.assign(make("input"), { type: "checkbox" });

const job = createJob({
  name: "print",
  verb: "Build the PDFs",
  fields: [field("Paper", paper), make("label.check", lowInk, "Low ink")],
  read: () => ({ paper: paper.value, low_ink: lowInk.checked ? "yes" : "" }),
  draw: ({ outputs = [] }, addressOf) =>
    outputs.map(([name, contents, sheets, how]) => {
      const link = Object.assign(make("a.link", name), { href: addressOf(name), download: name });
      const about = [contents, sheets && counted(sheets, "sheet"), how].filter(Boolean).join(" · ");
      return make("p", link, " ", make("span.soft", about));
    }),
});

export const printForm = job.element;
export const showPrint = job.show;
