// Writes CSV for a spreadsheet. The server reads it back, with its reader of glossary files.

/** A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first. */
const FORMULA = /^[=+\-@']/;

const cell = (text) => `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;

/** Excel needs the byte order mark to read the file as UTF-8. */
export function csvFile(rows) {
  const lines = rows.map((row) => `${row.map(cell).join(",")}\r\n`);
  return new Blob(["\ufeff", ...lines], { type: "text/csv" });
}
