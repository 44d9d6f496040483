// The error classes, and helpers for their messages.

const MAX_QUOTED_LENGTH = 200;

/** The base class of the errors that wasmhtml defines. */
export class WasmHTMLError extends Error {
  name = "WasmHTMLError";
}

/** The module trapped, or returned an invalid reply. */
export class SandboxError extends WasmHTMLError {
  name = "SandboxError";
}

/** No table passes the filters of `getTable`. */
export class TableNotFoundError extends WasmHTMLError {
  name = "TableNotFoundError";
}

/** The page exceeded the budget that `budget` names. */
export class LimitError extends WasmHTMLError {
  name = "LimitError";

  constructor(budget, message = `the page is over its ${budget} budget`) {
    super(message);
    this.budget = budget;
  }
}

/** Returns the error for an invalid reply of the export `exportName`. */
export function createReplyError(exportName, expected, received) {
  return new SandboxError(`invalid ${exportName} reply: expected ${expected}; got ${received}`);
}

/** Formats any value for an error message. */
export function formatValue(value, maxLength = MAX_QUOTED_LENGTH) {
  if (typeof value === "string") {
    return JSON.stringify(value.length > maxLength ? `${value.slice(0, maxLength)}…` : value);
  }
  if (Array.isArray(value)) {
    const formatItem = (item) => (Array.isArray(item) ? "[…]" : formatValue(item, maxLength));
    return `[${value.slice(0, 50).map(formatItem).join(", ")}${value.length > 50 ? ", …" : ""}]`;
  }
  const tag = Object.prototype.toString.call(value);
  return Object(value) === value && tag !== "[object RegExp]" ? tag : String(value);
}

export function createTypeError(parameter, expected, value) {
  return new TypeError(`${parameter} must be ${expected}; got ${formatValue(value)}`);
}
