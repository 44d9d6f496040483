// Reads tables as rows, text records or cell node IDs, and validates the replies (c/abi/tables.h).

import { TABLE_DROPS, TABLE_ONLY_THIS, TABLE_RAW, TABLE_SHARES_SLOTS } from "../abi_constants.mjs";
import { createReplyError } from "../errors.mjs";
import { createBudgetError } from "../limits.mjs";
import {
  NO_BYTES,
  encodeStrings,
  encodeWords,
  joinBytes,
  normalizeSelector,
} from "../runtime/bytes.mjs";
import { checkWordCount, splitStrings } from "../runtime/reply.mjs";
import { buildRecordsFromSlots } from "./record_builder.mjs";

const COST_OF_REFERENCE = 8;

/**
 * Calls an export whose parameters start with a node and TABLE_* flags. The elements that the
 * selector `drop` matches are omitted, unless it is null.
 */
export function requestWithDrop(state, decodeReply, exportName, drop, argument, ...parameters) {
  if (drop !== null) {
    argument = joinBytes([encodeStrings([normalizeSelector(drop)]), argument]);
    parameters[1] |= TABLE_DROPS;
  }
  return state.sendRequest(decodeReply, exportName, argument, ...parameters);
}

/** Bounds the counts in `shapes`, pairs of height and width, and returns the number of slots. */
function validateShapes(state, exportName, shapes) {
  let [rowCount, slotCount] = [0, 0];
  for (let index = 0; index < shapes.length; index += 2) {
    rowCount += shapes[index];
    slotCount += shapes[index] * shapes[index + 1];
  }
  if (rowCount > state.nodeCount) {
    throw createReplyError(exportName, `at most ${state.nodeCount} rows`, rowCount);
  }
  if (slotCount * COST_OF_REFERENCE > state.budgets.output) {
    throw createBudgetError("output", state.budgets);
  }
  return slotCount;
}

/** Returns the slots of a reply. `runs` are pairs of a string index and its slot count. */
function expandRuns(reply, runs, slotCount) {
  let stringCount = slotCount;
  for (let index = 0; index < runs.length; index += 2) stringCount -= runs[index + 1] - 1;
  const strings = splitStrings(reply, stringCount);
  if (runs.length === 0) return strings;
  const slots = [];
  let runOffset = 0;
  strings.forEach((text, stringIndex) => {
    const repeatCount = runs[runOffset] === stringIndex ? runs[(runOffset += 2) - 1] : 1;
    for (let count = 0; count < repeatCount; count++) slots.push(text);
  });
  if (runOffset !== runs.length) {
    const expected = `ascending string indexes below ${stringCount}`;
    throw createReplyError(reply.exportName, expected, runs[runOffset]);
  }
  return slots;
}

export function splitRows(slots, start, rowCount, columnCount) {
  const rows = [];
  for (; rows.length < rowCount; start += columnCount) {
    rows.push(slots.slice(start, start + columnCount));
  }
  return rows;
}

function decodeTables(state, reply, flags) {
  const { exportName, words } = reply;
  const hasRuns = words.length % 2 === 1;
  const shapesEnd = hasRuns ? words.length - 1 - 2 * words.at(-1) : words.length;
  if (shapesEnd < 0 || (flags & TABLE_ONLY_THIS && shapesEnd !== 2)) {
    throw createReplyError(exportName, "2 words for each table", `${shapesEnd} words`);
  }
  const slotCount = validateShapes(state, exportName, words.subarray(0, shapesEnd));
  const slots = expandRuns(reply, words.subarray(shapesEnd, hasRuns ? -1 : shapesEnd), slotCount);
  const tables = [];
  for (let index = 0, start = 0; index < shapesEnd; index += 2) {
    tables.push(splitRows(slots, start, words[index], words[index + 1]));
    start += words[index] * words[index + 1];
  }
  return tables;
}

/** Returns the rows of each table at or below `nodeId`. */
export function readTables(state, nodeId, { raw, drop }, flags = 0) {
  flags |= TABLE_SHARES_SLOTS | (raw ? TABLE_RAW : 0);
  const decodeReply = (reply) => decodeTables(state, reply, flags);
  return requestWithDrop(state, decodeReply, "wh_tables", drop, NO_BYTES, nodeId, flags);
}

export function readRows(state, tableId, options) {
  return readTables(state, tableId, options, TABLE_ONLY_THIS)[0];
}

/** Returns the records of a table, with every value as text. */
export function readTextRecords(state, tableId, { options, flags, headerRule, headerRows }) {
  const decodeReply = (reply) => {
    checkWordCount(reply, 2);
    const [rowCount, columnCount] = reply.words;
    const slotCount = validateShapes(state, reply.exportName, reply.words);
    const strings = splitStrings(reply, slotCount + columnCount);
    return buildRecordsFromSlots(strings.slice(slotCount), rowCount, strings);
  };
  const parameters = [encodeWords(headerRows), tableId, flags, headerRule];
  return requestWithDrop(state, decodeReply, "wh_records", options.drop, ...parameters);
}

/** Returns, for each row, the node ID of each slot's cell, or 0 for padding. */
export function readCellIds(state, tableId, { raw, drop }) {
  const decodeReply = (reply) => {
    const { exportName, words } = reply;
    const shape = words.length < 2 ? [0, 0] : words.subarray(-2);
    checkWordCount(reply, validateShapes(state, exportName, shape) + 2);
    const validateId = (nodeId) => nodeId && state.validateNodeId(nodeId, exportName);
    return splitRows(Array.from(words.subarray(0, -2), validateId), 0, ...shape);
  };
  const flags = raw ? TABLE_RAW : 0;
  return requestWithDrop(state, decodeReply, "wh_cells", drop, NO_BYTES, tableId, flags);
}
