// Displays tables. Text from the page is inserted only through textContent.

import { formatCsv } from "./csv.mjs";

const MAX_DISPLAYED_ROW_COUNT = 200;
const MAX_DISPLAYED_SLOT_COUNT = 10_000;

export const formatCount = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function appendElement(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function downloadCsv({ index, columns, rows }) {
  // Excel needs the byte-order mark to recognize UTF-8.
  const parts = ["\ufeff", formatCsv([columns.map(({ name }) => name), ...rows])];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  link.download = `table-${index}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}

function appendGrid(parent, columns, rows) {
  const grid = appendElement(parent, "table");
  const isNumeric = columns.map(({ type }) => type === "int" || type === "float");
  const appendCells = (rowGroup, tag, values) => {
    const row = appendElement(rowGroup, "tr");
    return values.map((value, columnIndex) => {
      const cell = appendElement(row, tag, value ?? "");
      cell.classList.toggle("number", isNumeric[columnIndex]);
      return cell;
    });
  };
  const names = columns.map(({ name }) => name);
  appendCells(grid.createTHead(), "th", names).forEach((cell, columnIndex) => {
    const { type, unit } = columns[columnIndex];
    appendElement(cell, "small", unit ? `${type}, ${unit}` : type);
  });
  const body = grid.createTBody();
  for (const row of rows) appendCells(body, "td", row);
}

export function appendTable(parent, table) {
  const { index, title, columns, rows, notes } = table;
  const section = appendElement(parent, "section");
  const header = appendElement(section, "header");
  appendElement(header, "h2", title ? `Table ${index}: ${title}` : `Table ${index}`);
  const shape = `${formatCount(rows.length, "record")}, ${formatCount(columns.length, "column")}`;
  appendElement(header, "small", shape);
  if (columns.length === 0) return;
  appendElement(header, "button", "Download CSV").onclick = () => downloadCsv(table);
  const maxRowCount = Math.min(MAX_DISPLAYED_ROW_COUNT, MAX_DISPLAYED_SLOT_COUNT / columns.length);
  const displayedRows = rows.slice(0, maxRowCount);
  appendGrid(section, columns, displayedRows);
  if (displayedRows.length < rows.length) {
    const count = formatCount(displayedRows.length, "record");
    appendElement(section, "p", `The display stops after ${count}. The CSV has all of them.`);
  }
  for (const note of notes) appendElement(section, "p", note);
}
