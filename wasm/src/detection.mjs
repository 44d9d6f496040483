// Detects the encoding of bytes, and decodes them (c/abi/encodings.h).

import {
  DETECTION_IS_FROM_BOM,
  DETECT_IGNORING_DECLARATION,
  MAX_CONFIDENCE,
} from "./abi_constants.mjs";
import { createReplyError } from "./errors.mjs";
import { NO_BYTES, viewBytes } from "./runtime/bytes.mjs";
import { decodeEncodingName, encodeLabel } from "./runtime/document_state.mjs";
import { createEncodingError, decodeText } from "./runtime/reply.mjs";
import {
  createOptionsParser,
  defineBooleanOption,
  defineNullableOption,
  isString,
  toArray,
  validateValue,
} from "./validation.mjs";

export const ENCODING_OPTION = defineNullableOption("a WHATWG encoding label", isString);
const LABELS_OPTION = defineNullableOption("an encoding label or an array of labels", (value) =>
  toArray(value).every(isString),
);
const parseOptions = createOptionsParser({
  allowed: LABELS_OPTION,
  excluded: LABELS_OPTION,
  useDeclaration: defineBooleanOption(true),
});
const UNDETECTABLE_ENCODINGS = ["", "replacement", "x-user-defined"];
const LANGUAGES = new Map(
  Object.entries({
    Arabic: "ISO-8859-6",
    Chinese: "GBK gb18030 Big5",
    Greek: "windows-1253 ISO-8859-7",
    Hebrew: "windows-1255 ISO-8859-8 ISO-8859-8-I",
    Japanese: "Shift_JIS EUC-JP ISO-2022-JP",
    Korean: "EUC-KR",
    Russian: "KOI8-R",
    Thai: "windows-874",
    Turkish: "windows-1254",
    Ukrainian: "KOI8-U",
    Vietnamese: "windows-1258",
  }).flatMap(([language, names]) => names.split(" ").map((name) => [name, language])),
);

function resolveLabels(pool, labels) {
  const decodeReply = (reply) => decodeEncodingName(pool, reply);
  return toArray(labels).map((label) => {
    if (!label) throw createEncodingError(label);
    return pool.processPage(decodeReply, "wh_parse", NO_BYTES, encodeLabel(label), 0);
  });
}

/** Returns the bit set of the candidate encoding IDs, as two words. */
function createCandidateMask(pool, { allowed, excluded }) {
  const allowedNames = allowed === null ? null : resolveLabels(pool, allowed);
  const excludedNames = [...UNDETECTABLE_ENCODINGS, ...resolveLabels(pool, excluded ?? [])];
  const mask = [0, 0];
  pool.encodingNames.forEach((name, encodingId) => {
    if ((allowedNames?.includes(name) ?? true) && !excludedNames.includes(name)) {
      mask[encodingId >> 5] |= 1 << (encodingId & 31);
    }
  });
  if (!mask.some(Boolean)) throw new RangeError("no encoding is both allowed and not excluded");
  return mask;
}

function decodeMatches(pool, { exportName, words }) {
  if (words.length < 3 || words.length % 2 === 0) {
    const expected = "flags and 2 words for each of 1 or more matches";
    throw createReplyError(exportName, expected, `${words.length} words`);
  }
  const matches = [];
  for (let index = 1; index < words.length; index += 2) {
    const [name, confidence] = [pool.encodingNames[words[index]] ?? "", words[index + 1]];
    if (UNDETECTABLE_ENCODINGS.includes(name) || confidence > MAX_CONFIDENCE) {
      const expected = `a detectable encoding and a confidence of at most ${MAX_CONFIDENCE}`;
      throw createReplyError(exportName, expected, `${words[index]} and ${confidence}`);
    }
    matches.push({
      encoding: name.toLowerCase(),
      name,
      confidence: confidence / MAX_CONFIDENCE,
      language: LANGUAGES.get(name) ?? null,
      bom: Boolean(words[0] & DETECTION_IS_FROM_BOM),
    });
  }
  return matches;
}

export function detectEncodings(pool, data, userOptions) {
  const options = parseOptions(userOptions);
  return pool.processPage(
    (reply) => decodeMatches(pool, reply),
    "wh_detect",
    viewBytes("data", data),
    NO_BYTES,
    options.useDeclaration ? 0 : DETECT_IGNORING_DECLARATION,
    ...createCandidateMask(pool, options),
  );
}

export function decodeBytes(pool, data, encoding) {
  const label = encodeLabel(validateValue("encoding", ENCODING_OPTION, encoding));
  return pool.processPage(decodeText, "wh_decode", viewBytes("data", data), label);
}
