// Formats the dates and date-times of a reply in ISO 8601. A Date would add a time zone to a value
// that has none, and lose its microseconds.

import { COLUMN_DATE, COLUMN_UTC_DATETIME } from "../abi_constants.mjs";
import { createReplyError } from "../errors.mjs";

const SECONDS_PER_DAY = 86_400;
const MIN_SECONDS = Date.parse("0001-01-01T00:00:00Z") / 1000;
const MAX_SECONDS = Date.parse("9999-12-31T23:59:59Z") / 1000;

function formatSeconds(seconds) {
  if (seconds < MIN_SECONDS || seconds > MAX_SECONDS) {
    throw createReplyError("wh_columns", "a date in the years 1 to 9999", `${seconds} seconds`);
  }
  return new Date(seconds * 1000).toISOString();
}

/** `value` is a BigInt: days since 1970 for COLUMN_DATE, and otherwise microseconds. */
export function formatDate(value, columnType) {
  if (columnType === COLUMN_DATE) {
    return formatSeconds(Number(value) * SECONDS_PER_DAY).slice(0, "YYYY-MM-DD".length);
  }
  const microseconds = ((value % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const text = formatSeconds(Number((value - microseconds) / 1_000_000n)).slice(0, -".000Z".length);
  const fraction = microseconds ? `.${String(microseconds).padStart(6, "0")}` : "";
  return text + fraction + (columnType === COLUMN_UTC_DATETIME ? "+00:00" : "");
}
