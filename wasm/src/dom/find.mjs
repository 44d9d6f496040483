// Implements `find` and `findAll`. The module evaluates string and boolean filters, in the format of
// c/css/filters.h. The host evaluates patterns and functions on the values that the module returns.

import {
  FILTER_ABSENT,
  FILTER_ATTRIBUTE,
  FILTER_EQUALS,
  FILTER_HOST_TEST,
  FILTER_ONLY_CHILDREN,
  FILTER_PRESENT,
  FILTER_TAG,
  FILTER_TEXT,
  FILTER_WORDS,
} from "../abi_constants.mjs";
import { createReplyError, createTypeError, formatValue } from "../errors.mjs";
import { encodeStrings } from "../runtime/bytes.mjs";
import { splitStrings } from "../runtime/reply.mjs";
import {
  LIMIT_OPTION,
  NO_LIMIT,
  createOptionsParser,
  createPatternTest,
  defineBooleanOption,
  defineNullableOption,
  encodeLimit,
  isRegExp,
  isString,
  listEntries,
  toArray,
  validateString,
} from "../validation.mjs";
import { decodeNodeIds } from "./css.mjs";

const FILTER_TYPES = "a string, a RegExp, a boolean, a function or an array of those";
// The values of these attributes are lists of words.
const WORD_LIST_PATTERN =
  /^(?:class|rel|rev|headers|accept-charset|accesskey|dropzone|archive|sandbox)$/i;
const FIRST_BATCH_SIZE = 4;
const BATCH_GROWTH_FACTOR = 8;

const isFilter = (value) =>
  toArray(value).every(
    (item) => ["string", "boolean", "function"].includes(typeof item) || isRegExp(item),
  );
const FIND_OPTIONS = {
  attrs: defineNullableOption("an object or a Map", (value) => typeof value === "object"),
  class: defineNullableOption(FILTER_TYPES, isFilter),
  text: defineNullableOption(FILTER_TYPES, isFilter),
  recursive: defineBooleanOption(true),
};
export const parseFindOptions = createOptionsParser(FIND_OPTIONS);
export const parseFindAllOptions = createOptionsParser({ ...FIND_OPTIONS, limit: LIMIT_OPTION });

const formatItem = (code, text = "") => String.fromCharCode(code) + text;

/** Returns the subject code, attribute name and filter of each filter. */
function listFilters(tag, options) {
  if (!isFilter(tag)) throw createTypeError("tag", FILTER_TYPES, tag);
  const filters = [[FILTER_TAG, "", tag]];
  if (options.class !== null) filters.push([FILTER_WORDS, "class", options.class]);
  for (const [name, filter] of listEntries("attrs", options.attrs ?? {})) {
    if (!isFilter(filter)) {
      throw createTypeError(`attrs[${formatValue(name)}]`, FILTER_TYPES, filter);
    }
    const subject = WORD_LIST_PATTERN.test(name) ? FILTER_WORDS : FILTER_ATTRIBUTE;
    // No attribute name contains a NUL or a space.
    const safeName = validateString("each key of attrs", name).replaceAll("\0", " ");
    filters.push([subject, safeName, filter]);
  }
  if (options.text !== null) filters.push([FILTER_TEXT, "", options.text]);
  return filters;
}

/** Applies `test` to the whole value, to each of its words, and to the joined words. */
function createWordTest(test) {
  return (value) => {
    const words = value.match(/[^ \t\n\f\r]+/g) ?? [];
    return [...new Set([value, ...words, words.join(" ")])].some((candidate) => test(candidate));
  };
}

/** Returns the encoded filters, and a predicate for each value that the host must evaluate. */
function compileFilters(tag, options) {
  const items = options.recursive ? [] : [formatItem(FILTER_ONLY_CHILDREN)];
  const predicates = [];
  for (const [subject, name, filter] of listFilters(tag, options)) {
    const tests = [];
    items.push(formatItem(subject, name));
    for (const alternative of toArray(filter)) {
      if (isString(alternative)) {
        if (!alternative.includes("\0")) items.push(formatItem(FILTER_EQUALS, alternative));
      } else if (typeof alternative === "boolean") {
        items.push(formatItem(alternative ? FILTER_PRESENT : FILTER_ABSENT));
      } else {
        items.push(formatItem(FILTER_HOST_TEST));
        tests.push(isRegExp(alternative) ? createPatternTest(alternative) : alternative);
      }
    }
    const testValue = (value) => tests.some((test) => test(value));
    if (tests.length) {
      predicates.push(subject === FILTER_WORDS ? createWordTest(testValue) : testValue);
    }
  }
  return { argument: encodeStrings(items), predicates };
}

/** Returns node IDs, and `predicateCount` values for each: null if the filter has matched. */
function decodeCandidates(state, reply, predicateCount) {
  const { exportName, words } = reply;
  const values = splitStrings(reply, predicateCount ? undefined : 0);
  const count = predicateCount ? values.length / predicateCount : words.length;
  if (!Number.isInteger(count) || count > words.length) {
    const expected = `${predicateCount} strings for each of at most ${words.length} candidates`;
    throw createReplyError(exportName, expected, values.length);
  }
  for (const matchedIndex of words.subarray(count)) {
    if (matchedIndex >= values.length) {
      throw createReplyError(exportName, `a value index below ${values.length}`, matchedIndex);
    }
    values[matchedIndex] = null;
  }
  return { candidateIds: decodeNodeIds(state, reply, count), values };
}

/** Returns the IDs of the first `maxCount` (null for all) matching descendants of `nodeId`. */
export function findNodeIds(state, nodeId, tag, options, maxCount) {
  const { argument, predicates } = compileFilters(tag ?? true, options);
  const decodeReply = (reply) => decodeCandidates(state, reply, predicates.length);
  const [limit, matchIds] = [encodeLimit(maxCount), []];
  // Candidates are requested in batches of growing size, so that a search can stop early.
  let [start, end] = [0, Math.max(limit, FIRST_BATCH_SIZE)];
  while (start < state.nodeCount && matchIds.length < limit) {
    const batch = state.sendRequest(decodeReply, "wh_find", argument, nodeId, start, end);
    for (let index = 0; index < batch.candidateIds.length && matchIds.length < limit; index++) {
      const isMatch = predicates.every((predicate, predicateIndex) => {
        const value = batch.values[index * predicates.length + predicateIndex];
        return value === null || predicate(value);
      });
      if (isMatch) matchIds.push(batch.candidateIds[index]);
    }
    if (batch.candidateIds.length < end - start) break;
    [start, end] = [end, Math.min(end * BATCH_GROWTH_FACTOR, NO_LIMIT)];
  }
  return matchIds;
}
