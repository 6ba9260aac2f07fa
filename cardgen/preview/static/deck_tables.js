// Decks' tables as their files have them. An edit shows at once, and is taken back if it cannot be saved.

import { ask } from "./dom.js";
import { onHistory, postEdit, readOnly, showRefusal } from "./edits.js";

const tables = new Map();
const asked = new Map();
const listeners = [];
let edits = 0;
let unanswered = 0;

export function onTables(listener) {
  listeners.push(listener);
}

function announce() {
  for (const listener of listeners) listener();
}

/**
 * The deck's table as it is known now, or `{ problem }`; it is fetched again for each snapshot. It stays the same object
 * through its own edits. So an edit that was begun before a change from elsewhere quotes the old version, and is refused.
 */
export function tableOf(deck, game) {
  if (asked.get(deck) !== game.version && !unanswered) load(deck, game.version);
  return tables.get(deck);
}

export async function freshTable(deck, game) {
  if (!unanswered) await load(deck, game.version);
  return tables.get(deck);
}

async function load(deck, version) {
  asked.set(deck, version);
  const editsBefore = edits;
  const fresh = await ask(`table?${new URLSearchParams({ deck })}`);
  if (asked.get(deck) !== version) return;
  if (edits !== editsBefore) asked.delete(deck);
  else if (fresh.version && tables.get(deck)?.version === fresh.version) Object.assign(tables.get(deck), fresh);
  else tables.set(deck, fresh);
  announce();
}

/** Why a table cannot be edited here, as a problem, if it cannot. */
export const whyLocked = (table) => table.problem ?? readOnly ?? table.locked;

/**
 * `edit` has a `label`, and any of `copy`, `add`, `cells`, `picture` and `delete`, as in table_edits.py. `typed` is the
 * text to keep if it is refused. Gives the saved table, or nothing.
 */
export function editTable(table, edit, typed = "") {
  applyLocally(table, edit);
  const rows = table.rows.length;
  edits++;
  unanswered++;
  const request = async () => ({ ...edit, picture: await edit.picture, deck: table.deck, version: table.version });
  const saved = postEdit("table", request, ({ reply, problem }) => {
    unanswered--;
    if (problem) showRefusal(problem, typed);
    // Edits that wait behind this one count on its rows. A deck's `where` can take a row away.
    const isAsShown = reply ? reply.rows.length === rows : !(edit.copy || edit.add || edit.delete);
    table.version = isAsShown ? (reply?.version ?? table.version) : "";
    if (reply && !unanswered) tables.set(table.deck, isAsShown ? Object.assign(table, reply) : reply);
    else asked.delete(table.deck);
    announce();
    return reply;
  });
  announce();
  return saved;
}

function applyLocally(table, { copy, add, cells = [], delete: deleted }) {
  const insert = (after, rows) => {
    table.rows = [table.rows.slice(0, after + 1), rows, table.rows.slice(after + 1)].flat();
    table.ids = [table.ids.slice(0, after + 1), rows.map(() => ""), table.ids.slice(after + 1)].flat();
  };
  if (copy)
    insert(
      copy.at(-1),
      copy.map((row) => [...table.rows[row]]),
    );
  if (add)
    insert(
      add.after,
      add.rows.map((row) => table.columns.map(({ key }) => row[key] ?? "")),
    );
  for (const [row, key, text] of cells) {
    const column = table.columns.findIndex((column) => column.key === key);
    if (column >= 0) table.rows[row][column] = text.trim();
  }
  if (deleted) {
    const gone = new Set(deleted);
    for (const list of ["rows", "ids"]) table[list] = table[list].filter((_, row) => !gone.has(row));
  }
  if (copy || add || deleted) table.problems = [];
}

export function setCell(table, row, { key, header }, text) {
  if (text.trim() === table.rows[row][table.columns.findIndex((column) => column.key === key)]) return;
  editTable(table, { label: `the ${header} of ${nameOf(table, row)}`, cells: [[row, key, text]] }, text);
}

/** Without a column of names, the first column stands for it. */
export const nameColumn = (table) =>
  Math.max(
    0,
    table.columns.findIndex(({ key }) => key === "name"),
  );

export const nameOf = (table, row) => table.rows[row][nameColumn(table)] || `row ${row + 1}`;

onHistory(() => {
  edits++;
  asked.clear();
  announce();
});
