// Decodes the text and the status of a reply. A reply has `exportName`, `status`, and the views
// `words` and `text`, which are valid until the next call.

import {
  STATUS_BAD_QUERY,
  STATUS_NO_SUCH_ROW,
  STATUS_UNKNOWN_ENCODING,
} from "../abi_constants.mjs";
import { LimitError, createReplyError, formatValue } from "../errors.mjs";

const QUERY_CONTEXT_LENGTH = 40; // characters shown on each side of a syntax error
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function decodeText({ exportName, text }) {
  try {
    return text.length ? strictDecoder.decode(text) : "";
  } catch (error) {
    if (error.name !== "TypeError") {
      throw new LimitError("output", "the result exceeds the engine's maximum string length");
    }
    throw createReplyError(exportName, "UTF-8 text", "other bytes");
  }
}

/** Decodes the text as NUL-terminated strings, of which there must be `count` if it is defined. */
export function splitStrings(reply, count) {
  const text = decodeText(reply);
  if (text && !text.endsWith("\0")) {
    throw createReplyError(reply.exportName, "text that ends in NUL", `byte ${reply.text.at(-1)}`);
  }
  const strings = text.split("\0", count === undefined ? undefined : count + 2);
  strings.pop();
  if (count !== undefined && strings.length !== count) {
    const received = strings.length > count ? "more" : strings.length;
    throw createReplyError(reply.exportName, `${count} strings`, received);
  }
  return strings;
}

export function checkWordCount({ exportName, words }, count) {
  if (words.length !== count) throw createReplyError(exportName, `${count} words`, words.length);
}

/** Returns the error for an invalid query, with a caret at its position. */
function createQueryError(reply, argument, parameters) {
  checkWordCount(reply, 1);
  const [message] = splitStrings(reply, 1);
  const isXPath = reply.exportName === "wh_xpath"; // parameters: node, variables_size
  const query = isXPath ? argument.subarray(parameters[1]) : argument;
  let before = decoder.decode(query.subarray(0, reply.words[0]));
  let after = decoder.decode(query.subarray(reply.words[0]));
  if (!isXPath) [before, after] = [before.split("\0").at(-1), after.split("\0")[0]];
  const prefix = before.slice(-QUERY_CONTEXT_LENGTH);
  const excerpt = (prefix + after.slice(0, QUERY_CONTEXT_LENGTH)).replace(/[\p{Cc}\p{Cf}]/gu, " ");
  const title = `bad ${isXPath ? "XPath expression" : "selector"} at position ${before.length}`;
  return new SyntaxError(`${title}: ${message}\n  ${excerpt}\n  ${" ".repeat(prefix.length)}^`);
}

export function createEncodingError(label) {
  return new RangeError(`unknown encoding: ${formatValue(label, 64)}`);
}

/** Returns the error for a status other than STATUS_OK. Throws if the reply is invalid. */
export function createStatusError(reply, argument, parameters) {
  const { exportName, status, words } = reply;
  if (status === STATUS_UNKNOWN_ENCODING) return createEncodingError(decoder.decode(argument));
  if (status === STATUS_BAD_QUERY) return createQueryError(reply, argument, parameters);
  if (status === STATUS_NO_SUCH_ROW && ["wh_records", "wh_columns"].includes(exportName)) {
    checkWordCount(reply, 2);
    const shape = `${words[0]} rows and ${words[1]} columns`;
    return new RangeError(`header must refer to existing rows, but the table has ${shape}`);
  }
  throw createReplyError(exportName, "a status that the export defines", status);
}

/** Splits the words, apart from the last `trailingCount`, into arrays of `groupSize`. */
export function splitWords({ exportName, words }, groupSize, trailingCount = 0) {
  const end = words.length - trailingCount;
  if (end < 0 || end % groupSize !== 0) {
    const expected = `${groupSize} words for each item and ${trailingCount} more`;
    throw createReplyError(exportName, expected, words.length);
  }
  const copy = Array.from(words);
  const getGroup = (_, index) => copy.slice(index * groupSize, (index + 1) * groupSize);
  return Array.from({ length: end / groupSize }, getGroup);
}
