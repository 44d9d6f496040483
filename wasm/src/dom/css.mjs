// Matches CSS selectors, and extracts strings with them (c/abi/queries.h, c/abi/extraction.h).

import { createReplyError, formatValue } from "../errors.mjs";
import { encodeStrings, encodeText, normalizeSelector } from "../runtime/bytes.mjs";
import { splitStrings } from "../runtime/reply.mjs";
import { buildRecordsFromSlots } from "../tables/record_builder.mjs";
import { encodeLimit, listEntries } from "../validation.mjs";
import { getPrefetchedMatch } from "./prefetch.mjs";

export function decodeNodeIds(state, { exportName, words }, count = words.length) {
  const nodeIds = [];
  for (let index = 0; index < count; index++) {
    nodeIds.push(state.validateNodeId(words[index], exportName));
  }
  return nodeIds;
}

/** Returns the IDs of the first `limit` matches for the SELECT_* `mode`. */
export function selectNodeIds(state, nodeId, selector, mode, limit) {
  const argument = encodeText(normalizeSelector(selector));
  const decodeReply = (reply) => decodeNodeIds(state, reply);
  return state.sendRequest(decodeReply, "wh_select", argument, nodeId, mode, encodeLimit(limit));
}

/** Returns the ID of the match for `mode`, SELECT_SELF or SELECT_CLOSEST, or 0. */
export function matchElement(state, nodeId, selector, mode) {
  const matchId = getPrefetchedMatch(state, nodeId, normalizeSelector(selector), mode);
  return matchId ?? selectNodeIds(state, nodeId, selector, mode, 1)[0] ?? 0;
}

export function selectValues(state, nodeId, selector, limit) {
  const argument = encodeText(normalizeSelector(selector));
  return state.sendRequest(splitStrings, "wh_select_values", argument, nodeId, encodeLimit(limit));
}

function decodeRecords(names, reply) {
  const { exportName, words } = reply;
  if (words.length === 0) throw createReplyError(exportName, "a record count", "no words");
  const recordCount = words.at(-1);
  const values = splitStrings(reply, recordCount * names.length);
  for (const missingIndex of words.subarray(0, -1)) {
    if (missingIndex >= values.length) {
      throw createReplyError(exportName, `a string index below ${values.length}`, missingIndex);
    }
    values[missingIndex] = null;
  }
  return buildRecordsFromSlots(names, recordCount, values);
}

export function selectRecords(state, nodeId, selector, fields, limit) {
  const entries = listEntries("fields", fields);
  if (entries.length === 0) throw new TypeError("fields must have at least one name and selector");
  const argument = encodeStrings([
    normalizeSelector(selector),
    ...entries.map(([name, value]) => normalizeSelector(value, `fields[${formatValue(name)}]`)),
  ]);
  const names = entries.map(([name]) => String(name));
  const decodeReply = (reply) => decodeRecords(names, reply);
  return state.sendRequest(decodeReply, "wh_select_records", argument, nodeId, encodeLimit(limit));
}
