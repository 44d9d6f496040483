// Prefetches the results of `matches`, `closest` and `toText` for a block of nodes. A call is cheap
// here, but each one would number the siblings or search the ancestors again, so that a loop over
// the rows of a table would take quadratic time.

import { KIND_MASK, NAMESPACE_BITS, PREFETCH_BLOCK_SIZE } from "../abi_constants.mjs";
import { LimitError, createReplyError } from "../errors.mjs";
import { NO_BYTES, encodeText } from "../runtime/bytes.mjs";
import { checkWordCount, splitStrings } from "../runtime/reply.mjs";
import { getNameId } from "./node_values.mjs";
import { getNodeKind } from "./traversal.mjs";

const MISSES_BEFORE_PREFETCH = 16;
const MAX_ENTRY_COUNT = 64;
const BLOCK_GROWTH_FACTOR = 8;
const MAX_BLOCK_SIZE = 2 ** 30;
const entriesByState = new WeakMap();

function getEntry(state, key) {
  if (!entriesByState.has(state)) entriesByState.set(state, new Map());
  const entries = entriesByState.get(state);
  if (!entries.has(key)) {
    if (entries.size >= MAX_ENTRY_COUNT) entries.clear();
    entries.set(key, { results: undefined, blockSize: 0, remainingMisses: MISSES_BEFORE_PREFETCH });
  }
  return entries.get(key);
}

function fetchResults(state, entry, ...request) {
  try {
    entry.results = state.sendRequest(...request);
  } catch (error) {
    // Another node of the block may cause an error that the requested one does not.
    if (!(error instanceof LimitError || error instanceof SyntaxError)) throw error;
    entry.remainingMisses = Infinity;
  }
}

function decodeMatchBlock(reply) {
  checkWordCount(reply, 1);
  const { exportName, words, text } = reply;
  if (text.length % 4) throw createReplyError(exportName, "whole IDs", `${text.length} bytes`);
  return { firstId: words[0], values: new Uint32Array(text.slice().buffer) };
}

/** Returns the ID of the match for SELECT_SELF or SELECT_CLOSEST, 0 for none, or undefined. */
export function getPrefetchedMatch(state, nodeId, selector, mode) {
  const entry = getEntry(state, `${mode} ${selector}`);
  const value = entry.results?.values[nodeId - entry.results.firstId];
  if (value) return value === 1 ? 0 : state.validateNodeId(value - 1, "wh_match_block");
  if (entry.remainingMisses-- > 0) return undefined;
  // Blocks grow geometrically, so that a loop numbers the siblings only a few times.
  const size = Math.max(BLOCK_GROWTH_FACTOR * entry.blockSize, PREFETCH_BLOCK_SIZE);
  entry.blockSize = Math.min(size, MAX_BLOCK_SIZE);
  // After the whole document, the misses are nodes of other trees: prefetch ever more rarely.
  entry.remainingMisses = Math.floor(size / state.nodeCount);
  const parameters = [encodeText(selector), nodeId, mode, entry.blockSize];
  fetchResults(state, entry, decodeMatchBlock, "wh_match_block", ...parameters);
  return undefined;
}

function decodeTexts(reply) {
  const texts = splitStrings(reply, reply.words.length);
  return new Map(texts.map((text, index) => [reply.words[index], text]));
}

/** Returns a key that is equal for nodes of the same kind and name, as in c/abi/prefetch.h. */
function getPrefetchKey(state, nodeId) {
  const nameId = Math.min(getNameId(state, nodeId), state.pool.tagNames.length << NAMESPACE_BITS);
  return nameId * (KIND_MASK + 1) + getNodeKind(state, nodeId);
}

/** Returns the visible text of `nodeId`, or undefined. */
export function getPrefetchedText(state, nodeId) {
  const entry = getEntry(state, getPrefetchKey(state, nodeId));
  const text = entry.results?.get(nodeId);
  if (text !== undefined || entry.remainingMisses-- > 0) return text;
  // Fetching each block at most once keeps the unused work linear.
  const blockIndex = Math.floor(nodeId / PREFETCH_BLOCK_SIZE);
  if ((entry.fetchedBlocks ??= new Set()).has(blockIndex)) return undefined;
  entry.fetchedBlocks.add(blockIndex);
  fetchResults(state, entry, decodeTexts, "wh_visible_texts_nearby", NO_BYTES, nodeId);
  return entry.results?.get(nodeId);
}
