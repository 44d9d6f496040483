// Selects tables for `getTable` (c/abi/table_selection.h). The module applies the rules; only
// regular expressions are evaluated here, on text that the module has normalized.

import {
  SELECTION_HAS_COLUMN_NAMES,
  SELECTION_WITH_HEADING,
  SELECTION_WITH_NAMES,
  SELECTION_WITH_TEXT,
} from "../abi_constants.mjs";
import { NO_BYTES, encodeStrings } from "../runtime/bytes.mjs";
import { splitStrings, splitWords } from "../runtime/reply.mjs";
import {
  createOptionsParser,
  createPatternTest,
  defineNullableOption,
  isRegExp,
  isString,
  isStringWithoutNul,
  toArray,
} from "../validation.mjs";

const WORDS_PER_TABLE = 5;
const PATTERN_OPTION = defineNullableOption(
  "a string or a RegExp",
  (value) => isString(value) || isRegExp(value),
);

export const parseTableFilters = createOptionsParser({
  match: PATTERN_OPTION,
  heading: PATTERN_OPTION,
  columnNames: defineNullableOption("an array of non-empty column names", (value) =>
    toArray(value).every((name) => isStringWithoutNul(name) && name !== ""),
  ),
});

const splitLines = (text) => text.split("\n").slice(0, -1);

/** Returns a predicate for the lines of a heading context. */
function compileHeading(heading) {
  if (!isString(heading)) return (lines) => lines.some(createPatternTest(heading));
  const escaped = heading.trim().replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const pattern = new RegExp(escaped.replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+"), "iu");
  return (lines) => pattern.test(lines.join("\n"));
}

function decodeTables(state, reply, flags) {
  const tables = splitWords(reply, WORDS_PER_TABLE, 1);
  const hasHeading = Boolean(flags & SELECTION_WITH_HEADING);
  const hasNames = Boolean(flags & SELECTION_WITH_NAMES);
  const labelCount = 2 + hasHeading + hasNames;
  const stringCount = tables.reduce((count, words) => count + labelCount + words[3], 0);
  const strings = splitStrings(reply, stringCount);
  let end = 0;
  return tables.map(([nodeId, index, rowCount, textCount, size]) => {
    const labels = strings.slice(end, (end += labelCount));
    return {
      nodeId: state.validateNodeId(nodeId, reply.exportName),
      index,
      rowCount,
      size,
      id: labels[0],
      headingLines: hasHeading ? splitLines(labels[2]) : [],
      columnNames: hasNames ? splitLines(labels.at(-1)) : [],
      texts: strings.slice(end, (end += textCount)),
    };
  });
}

/** Returns the tables at or below `nodeId` that pass the filters. `flags` are SELECTION_* flags. */
export function selectTables(state, nodeId, { match, heading, columnNames }, flags) {
  const names = toArray(columnNames ?? []);
  const matchesText = match === null ? null : createPatternTest(new RegExp(match));
  const matchesHeading = heading === null ? null : compileHeading(heading);
  if (matchesText) flags |= SELECTION_WITH_TEXT;
  if (matchesHeading) flags |= SELECTION_WITH_HEADING;
  if (names.length) flags |= SELECTION_HAS_COLUMN_NAMES;
  const argument = names.length ? encodeStrings([...names, ""]) : NO_BYTES;
  const decodeReply = (reply) => decodeTables(state, reply, flags);
  return state
    .sendRequest(decodeReply, "wh_select_tables", argument, nodeId, flags)
    .filter(({ headingLines }) => !matchesHeading || matchesHeading(headingLines))
    .filter(({ texts }) => !matchesText || texts.some(matchesText));
}
