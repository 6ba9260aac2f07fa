// A block of cells as spreadsheets put it on the clipboard: tabs between cells, and quotes around several lines.

const CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/y;

export function blockToText(block) {
  const written = (cell) => (/[\t\n]|^"/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  // A spreadsheet would run a cell that starts like a formula. A space stops that, and a paste here trims it.
  const asText = (cell) => (/^[=+\-@]/.test(cell) && isNaN(cell) ? ` ${cell}` : cell);
  return block.map((row) => row.map(asText).map(written).join("\t")).join("\n");
}

export function textToBlock(pasted) {
  const text = pasted.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const block = [[]];
  CELL.lastIndex = 0;
  for (;;) {
    const [, quoted, bare, end] = CELL.exec(text);
    // Quotes that were not needed belong to the text, as in "Run!".
    const wasNeeded = /[\t\n]|""/.test(quoted);
    block.at(-1).push(bare ?? (wasNeeded ? quoted.replaceAll('""', '"') : `"${quoted}"`));
    if (!end) return block;
    if (end === "\n") block.push([]);
  }
}
