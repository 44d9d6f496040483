// Validates the options of `records` and `getSchema`, and encodes them (c/abi/table_request.h).

import {
  COLUMNS_ACCOUNTING,
  COLUMNS_EMPTY_IS_MISSING,
  COLUMNS_ERRORS_AS_NULL,
  COLUMNS_LINKS_ALL,
  COLUMNS_TYPED,
  COLUMNS_WITH_SCHEMA,
  COLUMN_DATE,
  COLUMN_DATETIME,
  COLUMN_FLOAT,
  COLUMN_INTEGER,
  COLUMN_TEXT,
  HEADER_AUTO,
  HEADER_NONE,
  HEADER_ROWS,
  HEADER_TH,
  TABLE_CLEAN,
  TABLE_RAW,
} from "../abi_constants.mjs";
import { createTypeError, formatValue } from "../errors.mjs";
import { encodeDoubles, encodeStrings, encodeWords, joinBytes } from "../runtime/bytes.mjs";
import {
  BASE_URL_OPTION,
  DROP_OPTION,
  createOptionsParser,
  defineBooleanOption,
  defineNullableOption,
  defineOption,
  isCount,
  isString,
  isStringWithoutNul,
  listEntries,
  toArray,
} from "../validation.mjs";

export const COLUMN_TYPES_BY_NAME = new Map([
  ["int", COLUMN_INTEGER],
  ["float", COLUMN_FLOAT],
  ["date", COLUMN_DATE],
  ["datetime", COLUMN_DATETIME],
  ["str", COLUMN_TEXT],
]);
const HEADER_RULES = new Map([
  ["auto", HEADER_AUTO],
  ["th", HEADER_TH],
  [null, HEADER_NONE],
]);
const MAX_ROW_INDEX = 0xffffffff;

const isSeparator = (value) => isString(value) && /^(?:auto|[^-0-9\0])$/u.test(value);
const SEPARATOR = `"auto" or one character other than a digit or "-"`;

const GRID_OPTIONS = { raw: defineBooleanOption(false), drop: DROP_OPTION };
const RECORD_OPTIONS = {
  header: defineOption(
    "auto",
    '"auto", "th", null, a row index or an array of row indexes',
    (value) => HEADER_RULES.has(value) || (value.length !== 0 && toArray(value).every(isCount)),
  ),
  typed: defineBooleanOption(false),
  ...GRID_OPTIONS,
  decimal: defineOption("auto", SEPARATOR, isSeparator),
  thousands: defineOption(
    "auto",
    `null, ${SEPARATOR}`,
    (value) => value === null || value === "" || isSeparator(value),
  ),
  naValues: defineNullableOption("a string, a number or an array of those", (value) =>
    toArray(value).every((item) => isString(item) || typeof item === "number"),
  ),
  accounting: defineBooleanOption(false),
  clean: defineBooleanOption(false),
  columnTypes: defineNullableOption("an object or a Map", (value) => typeof value === "object"),
  errors: defineOption("raise", '"raise" or "null"', (value) => ["raise", "null"].includes(value)),
  linkColumns: defineNullableOption(
    "a boolean, a column name or an array of column names",
    (value) => typeof value === "boolean" || toArray(value).every(isStringWithoutNul),
  ),
  baseUrl: BASE_URL_OPTION,
};

export const parseGridOptions = createOptionsParser(GRID_OPTIONS);
export const parseRecordOptions = createOptionsParser(RECORD_OPTIONS);
export const parseSchemaOptions = createOptionsParser({
  ...RECORD_OPTIONS,
  typed: defineBooleanOption(true),
});

function listForcedTypes(columnTypes) {
  const entries = columnTypes === null ? [] : listEntries("columnTypes", columnTypes);
  for (const [name, typeName] of entries) {
    if (!isStringWithoutNul(name)) {
      throw createTypeError("each key of columnTypes", "a string without NUL", name);
    }
    if (!COLUMN_TYPES_BY_NAME.has(typeName)) {
      const expected = `one of ${formatValue([...COLUMN_TYPES_BY_NAME.keys()])}`;
      throw createTypeError(`columnTypes[${formatValue(name)}]`, expected, typeName);
    }
  }
  return entries;
}

function validateNumberOptions({ decimal, thousands, naValues }, isTyped) {
  if (decimal === "auto" && thousands === "auto" && naValues === null) return;
  if (!isTyped) throw new TypeError("decimal, thousands and naValues need typed: true");
  if (decimal === thousands && decimal !== "auto") {
    throw new TypeError(`decimal and thousands must differ; both are ${formatValue(decimal)}`);
  }
}

/** Returns the flags and the lists of a request, for the result of `parseRecordOptions`. */
export function createTableRequest(options) {
  const { header, linkColumns } = options;
  const forcedTypes = listForcedTypes(options.columnTypes);
  const linkNames = typeof linkColumns === "boolean" ? [] : toArray(linkColumns ?? []);
  const isTyped = options.typed || options.clean;
  validateNumberOptions(options, isTyped || forcedTypes.length > 0);
  let flags = options.raw ? TABLE_RAW : 0;
  if (isTyped) flags |= COLUMNS_TYPED | COLUMNS_EMPTY_IS_MISSING;
  if (options.accounting) flags |= COLUMNS_ACCOUNTING;
  if (options.clean) flags |= TABLE_CLEAN | COLUMNS_WITH_SCHEMA;
  if (forcedTypes.length || linkNames.length) flags |= COLUMNS_WITH_SCHEMA;
  if (forcedTypes.length && options.errors === "null") flags |= COLUMNS_ERRORS_AS_NULL;
  if (linkColumns === true) flags |= COLUMNS_LINKS_ALL | COLUMNS_WITH_SCHEMA;
  const headerRule = HEADER_RULES.get(header) ?? HEADER_ROWS;
  const headerRows = headerRule === HEADER_ROWS ? toArray(header) : [];
  return {
    options,
    flags,
    needsColumns: (flags & ~TABLE_RAW) !== 0,
    headerRule,
    headerRows: headerRows.map((rowIndex) => Math.min(rowIndex, MAX_ROW_INDEX)),
    forcedNames: forcedTypes.map(([name]) => name),
    forcedTypes: forcedTypes.map(([, typeName]) => COLUMN_TYPES_BY_NAME.get(typeName)),
    linkNames,
  };
}

/** Returns the argument of wh_columns that reads the table `tableId`. */
export function encodeTableRequest(request, tableId) {
  const { options, headerRule, headerRows, forcedNames, forcedTypes, linkNames } = request;
  const naValues = toArray(options.naValues ?? []);
  const missingNumbers = naValues.filter(Number.isFinite);
  const missingTexts = naValues.map(String).filter(isStringWithoutNul);
  const strings = [options.decimal, options.thousands ?? "", String(options.baseUrl ?? "")];
  return joinBytes([
    encodeWords([headerRule, headerRows.length, ...headerRows, 0, 2 * missingNumbers.length]),
    encodeDoubles(missingNumbers),
    encodeWords([forcedTypes.length, ...forcedTypes, linkNames.length, missingTexts.length]),
    encodeStrings([...strings, ...forcedNames, ...linkNames, ...missingTexts]),
    encodeWords([1, tableId]),
  ]);
}
