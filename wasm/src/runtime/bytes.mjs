// Encodes pages and the arguments of exports.

import { createTypeError } from "../errors.mjs";
import { hasTypeTag, validateString } from "../validation.mjs";

export const NO_BYTES = new Uint8Array();

const encoder = new TextEncoder();
// A loop usually repeats a few short arguments, and encoding one costs as much as the export call.
const encodedTexts = new Map();
const MAX_CACHED_TEXT_LENGTH = 200;
const MAX_CACHED_TEXT_COUNT = 256;

/** Returns `text` as UTF-8, with U+FFFD for lone surrogates. The result must not be modified. */
export function encodeText(text) {
  if (text.length > MAX_CACHED_TEXT_LENGTH) return encoder.encode(text);
  let bytes = encodedTexts.get(text);
  if (!bytes) {
    if (encodedTexts.size >= MAX_CACHED_TEXT_COUNT) encodedTexts.clear();
    encodedTexts.set(text, (bytes = encoder.encode(text)));
  }
  return bytes;
}

export function encodeStrings(strings) {
  return encodeText([...strings, ""].join("\0"));
}

/** Returns `selector` without NUL, which CSS reads as U+FFFD. */
export function normalizeSelector(selector, parameter = "selector") {
  return validateString(parameter, selector).replaceAll("\0", "\ufffd");
}

export function encodeWords(words) {
  return new Uint8Array(Uint32Array.from(words).buffer);
}

export function encodeDoubles(numbers) {
  return new Uint8Array(Float64Array.from(numbers).buffer);
}

export function joinBytes(parts) {
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

export function isBinaryData(value) {
  return (
    ArrayBuffer.isView(value) ||
    hasTypeTag(value, "ArrayBuffer") ||
    hasTypeTag(value, "SharedArrayBuffer")
  );
}

/** Returns a view of `data`, a buffer or a view of one from any realm. */
export function viewBytes(parameter, data, expected = "an ArrayBuffer or a view of one") {
  if (!isBinaryData(data)) throw createTypeError(parameter, expected, data);
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}
