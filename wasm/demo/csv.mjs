// Formats a table as CSV in which page text stays text.

// A spreadsheet evaluates a cell with one of these prefixes as a formula.
const FORMULA_PATTERN = /^(?:[\t\r]|[\p{White_Space}\p{Cc}]*[-+=@＝＠＋－])/u;
// These cannot call a function or refer to a cell: dashes, or a signed number with a simple unit.
const INERT_PATTERN = /^(?:-+|\+|[-+][$€£¥]?\d[\d.,]*(?:e[-+]?\d+| ?(?![eE]\b)[%‰°a-zA-Z]+)?)$/;

function formatField(value) {
  let text = String(value ?? "");
  if (FORMULA_PATTERN.test(text) && !INERT_PATTERN.test(text)) text = `'${text}`;
  // Some spreadsheets also split at a semicolon or a tab.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Returns `rows`, arrays of strings, numbers and nulls, as CSV. */
export function formatCsv(rows) {
  return rows.map((row) => `${row.map(formatField).join(",") || '""'}\r\n`).join("");
}
