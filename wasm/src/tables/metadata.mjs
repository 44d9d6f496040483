// Reads the metadata that identifies each table (c/abi/table_info.h).

import { INFO_HAS_NEW_HEADING, INFO_IS_HIDDEN, INFO_IS_LAYOUT } from "../abi_constants.mjs";
import { NO_BYTES } from "../runtime/bytes.mjs";
import { splitStrings, splitWords } from "../runtime/reply.mjs";
import { requestWithDrop, splitRows } from "./rows.mjs";

const WORDS_PER_TABLE = 6;
const LABEL_COUNT = 4;

function decodeTables(state, reply, getElement) {
  const tables = splitWords(reply, WORDS_PER_TABLE);
  const countStrings = (words) => LABEL_COUNT + words[4] * (1 + words[5]);
  const stringCount = tables.reduce((count, words) => count + countStrings(words), 0);
  const strings = splitStrings(reply, stringCount);
  let [end, heading] = [0, null];
  return tables.map((words, index) => {
    const [nodeId, rowCount, columnCount, flags, nameCount, recordCount] = words;
    const [id, classNames, caption, newHeading] = strings.slice(end, end + LABEL_COUNT);
    const rowsStart = end + LABEL_COUNT;
    const rows = nameCount ? splitRows(strings, rowsStart, 1 + recordCount, nameCount) : [[]];
    end += countStrings(words);
    if (flags & INFO_HAS_NEW_HEADING) heading = newHeading || null;
    return {
      index,
      id: id || null,
      classes: classNames.match(/[^\t\n\f\r ]+/g) ?? [],
      caption: caption || null,
      heading,
      shape: [rowCount, columnCount],
      element: getElement(state.validateNodeId(nodeId, reply.exportName)),
      isLayout: Boolean(flags & INFO_IS_LAYOUT),
      isHidden: Boolean(flags & INFO_IS_HIDDEN),
      columnNames: rows[0],
      preview: rows.slice(1),
    };
  });
}

/** Describes the tables at or below `nodeId`. `getElement` returns the Element for a node ID. */
export function describeTables(state, nodeId, drop, getElement) {
  const decodeReply = (reply) => decodeTables(state, reply, getElement);
  return requestWithDrop(state, decodeReply, "wh_describe_tables", drop, NO_BYTES, nodeId, 0);
}
