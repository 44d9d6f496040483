// Reads a table as typed columns, and validates the reply (c/abi/columns.h).

import {
  COLUMNS_WITH_SCHEMA,
  COLUMN_FLOAT,
  COLUMN_HAS_MISSING,
  COLUMN_INTEGER,
  COLUMN_TEXT,
  COLUMN_UTC_DATETIME,
} from "../abi_constants.mjs";
import { createReplyError, formatValue } from "../errors.mjs";
import { checkWordCount, splitStrings } from "../runtime/reply.mjs";
import { formatDate } from "./dates.mjs";
import {
  COLUMN_TYPES_BY_NAME,
  createTableRequest,
  encodeTableRequest,
  parseRecordOptions,
  parseSchemaOptions,
} from "./options.mjs";
import { buildRecords } from "./record_builder.mjs";
import { readTextRecords, requestWithDrop } from "./rows.mjs";

const EXPORT_NAME = "wh_columns";
const TYPE_NAMES = new Map(Array.from(COLUMN_TYPES_BY_NAME, ([name, type]) => [type, name]));
TYPE_NAMES.set(COLUMN_UTC_DATETIME, "datetime");
// The bytes charged to the output budget for each table, column and slot, beyond plain rows.
const RECORD_COSTS = [0, 128, 80];
const SCHEMA_COSTS = [0, 128, 0];
const KINDS_START = 6;
const SECTION_WORD_COUNT = 4;
const MISSING_DATE = -(2n ** 63n);

// A column's kind is its ColumnType, combined with COLUMN_HAS_MISSING.
const getColumnType = (kind) => kind & ~COLUMN_HAS_MISSING;
const isTextKind = (kind) => getColumnType(kind) === COLUMN_TEXT;
const isFloatKind = (kind) =>
  getColumnType(kind) === COLUMN_FLOAT || kind === (COLUMN_INTEGER | COLUMN_HAS_MISSING);

function decodeLayout(state, reply, hasSchema) {
  const { words } = reply;
  const [, rowCount, columnCount = 0, namePartCount, , generatedNameCount] = words;
  const schemaStart = KINDS_START + columnCount;
  checkWordCount(reply, schemaStart + (hasSchema ? 2 * columnCount + 1 : 0) + SECTION_WORD_COUNT);
  if (rowCount >= state.nodeCount || namePartCount !== 1 || generatedNameCount !== 0) {
    const expected = `fewer than ${state.nodeCount} rows, 1 name part and no generated name`;
    throw createReplyError(EXPORT_NAME, expected, words.subarray(0, KINDS_START));
  }
  const kinds = Array.from(words.subarray(KINDS_START, schemaStart));
  const unknownKind = kinds.find((kind) => !TYPE_NAMES.has(getColumnType(kind)));
  if (unknownKind) throw createReplyError(EXPORT_NAME, "a known column kind", unknownKind);
  return { rowCount, kinds, schemaWords: words.slice(schemaStart, -SECTION_WORD_COUNT) };
}

/** Copies and validates a reply with one table. */
function decodeBuffers(state, reply, hasSchema) {
  const layout = decodeLayout(state, reply, hasSchema);
  const { rowCount, kinds, schemaWords } = layout;
  const textCount = kinds.filter(isTextKind).length;
  const floatCount = kinds.filter(isFloatKind).length;
  const [missingTextCount, ...sizes] = reply.words.subarray(-SECTION_WORD_COUNT);
  const schemaStart = kinds.length + rowCount * textCount;
  const schemaEnd = schemaStart + (hasSchema ? 3 * kinds.length + schemaWords.at(-1) : 0);
  const integerSize = 8 * rowCount * (kinds.length - floatCount - textCount);
  const numbersEnd = integerSize + 8 * rowCount * floatCount;
  const stringCount = schemaEnd + missingTextCount;
  const expectedSizes = [integerSize, numbersEnd - integerSize, stringCount];
  if (String(sizes) !== String(expectedSizes) || numbersEnd + stringCount > reply.text.length) {
    const received = `${sizes} in ${reply.text.length} bytes`;
    throw createReplyError(EXPORT_NAME, `section sizes ${expectedSizes}`, received);
  }
  const text = reply.text.subarray(numbersEnd + stringCount);
  const strings = splitStrings({ exportName: EXPORT_NAME, text }, stringCount);
  const { buffer } = reply.text.slice(0, numbersEnd);
  const schemaStrings = strings.slice(schemaStart, schemaEnd);
  return { ...layout, strings, schemaStrings, buffer, integerSize };
}

function decodeSchema({ kinds, schemaWords, schemaStrings }) {
  const columns = kinds.map((kind, index) => ({
    name: schemaStrings[3 * index],
    type: TYPE_NAMES.get(getColumnType(kind)),
    unit: schemaStrings[3 * index + 1] || null,
    nullCount: schemaWords[2 * index],
    firstUnconvertedValue: schemaStrings[3 * index + 2] || null,
  }));
  return { columns, notes: schemaStrings.slice(3 * kinds.length) };
}

/** Throws a RangeError for an unknown column name in `request`, or a failed conversion. */
function validateConversions(request, buffers) {
  const { columns } = decodeSchema(buffers);
  const names = new Set(columns.map(({ name }) => name));
  const requestedNames = { columnTypes: request.forcedNames, linkColumns: request.linkNames };
  for (const [parameter, candidates] of Object.entries(requestedNames)) {
    const name = candidates.find((candidate) => !names.has(candidate));
    if (name === undefined) continue;
    const detail = `got ${formatValue(name)}, but the columns are ${formatValue([...names])}`;
    throw new RangeError(`${parameter} must name existing columns; ${detail}`);
  }
  const rowNumbers = columns.map((_, index) => buffers.schemaWords[2 * index + 1] || Infinity);
  const rowNumber = rowNumbers.reduce((first, second) => Math.min(first, second), Infinity);
  if (rowNumber === Infinity) return;
  const { name, type, firstUnconvertedValue } = columns[rowNumbers.indexOf(rowNumber)];
  throw new RangeError(
    `cannot convert ${formatValue(firstUnconvertedValue ?? "")} in row ${rowNumber - 1} of ` +
      `column ${formatValue(name)} to ${type}; pass errors: "null" to make such a cell missing`,
  );
}

function readBuffers(state, tableId, request, flags, costs) {
  const hasSchema = Boolean(flags & COLUMNS_WITH_SCHEMA);
  const decodeReply = (reply) => decodeBuffers(state, reply, hasSchema);
  const { drop } = request.options;
  const parameters = [encodeTableRequest(request, tableId), tableId, flags, ...costs];
  const buffers = requestWithDrop(state, decodeReply, EXPORT_NAME, drop, ...parameters);
  if (hasSchema) validateConversions(request, buffers);
  return buffers;
}

function decodeIntegers(buffer, offset, rowCount) {
  const halves = new Int32Array(buffer, offset, 2 * rowCount);
  const values = [];
  for (let index = 0; index < halves.length; index += 2) {
    values.push(halves[index + 1] * 2 ** 32 + (halves[index] >>> 0));
  }
  return values;
}

function decodeFloats(buffer, offset, rowCount, columnType) {
  const values = [];
  for (const value of new Float64Array(buffer, offset, rowCount)) {
    // Adding 0 converts -0, which is not an integer value, to 0.
    values.push(Number.isNaN(value) ? null : columnType === COLUMN_INTEGER ? value + 0 : value);
  }
  return values;
}

function decodeDates(buffer, offset, rowCount, columnType) {
  return Array.from(new BigInt64Array(buffer, offset, rowCount), (value) =>
    value === MISSING_DATE ? null : formatDate(value, columnType),
  );
}

function decodeColumns({ rowCount, kinds, strings, buffer, integerSize }) {
  const offsets = { integers: 0, floats: integerSize };
  let stringIndex = kinds.length;
  return kinds.map((kind) => {
    if (isTextKind(kind)) {
      const texts = strings.slice(stringIndex, (stringIndex += rowCount));
      return kind & COLUMN_HAS_MISSING ? texts.map((text) => text || null) : texts;
    }
    const section = isFloatKind(kind) ? "floats" : "integers";
    const decodeSection = kind === COLUMN_INTEGER ? decodeIntegers : decodeDates;
    const decode = section === "floats" ? decodeFloats : decodeSection;
    const values = decode(buffer, offsets[section], rowCount, getColumnType(kind));
    offsets[section] += 8 * rowCount;
    return values;
  });
}

export function readRecords(state, tableId, options) {
  const request = createTableRequest(parseRecordOptions(options));
  if (!request.needsColumns) return readTextRecords(state, tableId, request);
  const buffers = readBuffers(state, tableId, request, request.flags, RECORD_COSTS);
  const columns = decodeColumns(buffers);
  const getValue = (rowIndex, columnIndex) => columns[columnIndex][rowIndex];
  return buildRecords(buffers.strings.slice(0, columns.length), buffers.rowCount, getValue);
}

export function readSchema(state, tableId, options) {
  const request = createTableRequest(parseSchemaOptions(options));
  const flags = request.flags | COLUMNS_WITH_SCHEMA;
  return decodeSchema(readBuffers(state, tableId, request, flags, SCHEMA_COSTS));
}
