// Validates the arguments of the public API. Type tests also accept objects from another realm.

import { createTypeError, formatValue } from "./errors.mjs";

export const NO_LIMIT = 0xffffffff;

export const hasTypeTag = (value, tag) =>
  Object.prototype.toString.call(value) === `[object ${tag}]`;
export const isRegExp = (value) => hasTypeTag(value, "RegExp");
export const isString = (value) => typeof value === "string";
export const isStringWithoutNul = (value) => isString(value) && !value.includes("\0");
export const isCount = (value) => Number.isInteger(value) && value >= 0;
export const isPlainObject = (value) => hasTypeTag(value, "Object");
export const toArray = (value) => (Array.isArray(value) ? value : [value]);

/** Describes an option. `expected` completes the sentence "NAME must be ...". */
export function defineOption(defaultValue, expected, isValid) {
  return { defaultValue, expected, isValid };
}

/** Describes an option that also accepts null, its default. */
export function defineNullableOption(expected, isValid) {
  return defineOption(null, `${expected}, or null`, (value) => value === null || isValid(value));
}

export function defineBooleanOption(defaultValue) {
  return defineOption(defaultValue, "a boolean", (value) => typeof value === "boolean");
}

export const LIMIT_OPTION = defineNullableOption(
  "an integer >= 0",
  (value) => isCount(value) || value === Infinity,
);
export const DROP_OPTION = defineNullableOption("a CSS selector", isString);
export const BASE_URL_OPTION = defineNullableOption(
  "a URL or a string without NUL",
  (value) => isStringWithoutNul(value) || hasTypeTag(value, "URL"),
);

/** Returns a function that validates options against `definitions`, and adds the defaults. */
export function createOptionsParser(definitions) {
  const defaults = Object.fromEntries(
    Object.entries(definitions).map(([name, { defaultValue }]) => [name, defaultValue]),
  );
  return (options) => {
    if (options === undefined) return defaults;
    if (!isPlainObject(options)) throw createTypeError("options", "an object", options);
    const result = { ...defaults };
    for (const name in options) {
      if (!Object.hasOwn(definitions, name)) {
        const names = Object.keys(definitions).join(", ");
        throw new TypeError(`unknown option ${formatValue(name)}; the options are ${names}`);
      }
      if (options[name] === undefined) continue;
      result[name] = validateValue(name, definitions[name], options[name]);
    }
    return result;
  };
}

export function validateValue(name, { expected, isValid }, value) {
  if (!isValid(value)) throw createTypeError(name, expected, value);
  return value;
}

export function validateString(name, value) {
  if (!isString(value)) throw createTypeError(name, "a string", value);
  return value;
}

/** Returns the entries of a Map or a plain object. */
export function listEntries(name, mapping) {
  if (hasTypeTag(mapping, "Map")) return [...mapping];
  if (!isPlainObject(mapping)) throw createTypeError(name, "an object or a Map", mapping);
  return Object.entries(mapping);
}

/** Returns a value of LIMIT_OPTION as an export parameter. */
export function encodeLimit(limit) {
  return Math.min(limit ?? NO_LIMIT, NO_LIMIT);
}

/** Returns a predicate that, unlike `pattern.test`, does not depend on `lastIndex`. */
export function createPatternTest(pattern) {
  return (text) => text.search(pattern) >= 0;
}
