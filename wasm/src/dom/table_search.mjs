// Finds the one table that `getTable` returns, or explains why there is none.

import {
  NO_TABLE_INDEX,
  PAGE_IS_TEXT,
  PAGE_SCRIPTING,
  PAGE_UNWRAPS_COMMENTS,
  ROOT_NODE,
  SELECTION_OF_CANDIDATES,
  SELECTION_WITH_HEADING,
  SELECTION_WITH_NAMES,
} from "../abi_constants.mjs";
import { LimitError, TableNotFoundError, formatValue } from "../errors.mjs";
import { NO_BYTES, encodeText } from "../runtime/bytes.mjs";
import { DocumentState } from "../runtime/document_state.mjs";
import { parseTableFilters, selectTables } from "../tables/selection.mjs";
import { serializeNode } from "./conversion.mjs";

const MAX_LISTED_TABLES = 20;
const MAX_LISTED_NAMES = 6;

function describeCandidate({ index, rowCount, id, headingLines, columnNames }) {
  const parts = [`${rowCount.toLocaleString("en")} row${rowCount === 1 ? "" : "s"}`];
  if (id) parts.push(`id ${formatValue(id, 40)}`);
  if (headingLines.length) parts.push(`heading ${formatValue(headingLines.join(" | "), 320)}`);
  const names = columnNames.slice(0, MAX_LISTED_NAMES);
  if (names.length < columnNames.length) names.push("…");
  parts.push(`columnNames ${formatValue(names, 40)}`);
  return `  ${index === NO_TABLE_INDEX ? "ARIA table" : `table ${index}`}: ${parts.join(", ")}`;
}

function hasCommentedMatch(state, nodeId, filters) {
  try {
    const markup = serializeNode(state, nodeId, false);
    if (!markup.includes("<!--")) return false;
    const flags = (state.flags & PAGE_SCRIPTING) | PAGE_IS_TEXT | PAGE_UNWRAPS_COMMENTS;
    const unwrapped = new DocumentState(state.pool, encodeText(markup), NO_BYTES, flags);
    return selectTables(unwrapped, ROOT_NODE, filters, SELECTION_OF_CANDIDATES).length > 0;
  } catch (error) {
    if (error instanceof LimitError) return false;
    throw error;
  }
}

function createNotFoundError(state, nodeId, filters) {
  const criteria = Object.entries(filters)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name} ${formatValue(value)}`);
  let message = `no visible data table${criteria.length ? ` has ${criteria.join(" and ")}` : ""}`;
  if (hasCommentedMatch(state, nodeId, filters)) {
    message += "; the requested table is in a comment: parse with unwrapComments: true";
  }
  const skipped = selectTables(state, nodeId, filters, 0).slice(0, MAX_LISTED_TABLES);
  if (skipped.length) {
    const indexes = skipped.map(({ index }) => index).join(", ");
    message += `; hidden or layout tables were skipped (see describeTables): ${indexes}`;
  }
  const flags = SELECTION_OF_CANDIDATES | SELECTION_WITH_HEADING | SELECTION_WITH_NAMES;
  const candidates = selectTables(state, nodeId, parseTableFilters(), flags);
  if (candidates.length === 0) return new TableNotFoundError(message);
  const listed = candidates.sort((a, b) => b.size - a.size).slice(0, MAX_LISTED_TABLES);
  const isTruncated = listed.length < candidates.length;
  const scope = isTruncated ? `${listed.length} largest of ${candidates.length} ` : "";
  const lines = listed.sort((a, b) => a.index - b.index).map(describeCandidate);
  return new TableNotFoundError([`${message}. The ${scope}candidates:`, ...lines].join("\n"));
}

/** Returns the ID of the largest visible data table at or below `nodeId` that passes `options`. */
export function findTableId(state, nodeId, options) {
  const filters = parseTableFilters(options);
  const tables = selectTables(state, nodeId, filters, SELECTION_OF_CANDIDATES);
  if (tables.length === 0) throw createNotFoundError(state, nodeId, filters);
  return tables.reduce((largest, table) => (table.size > largest.size ? table : largest)).nodeId;
}
