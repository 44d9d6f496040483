// Reads the names, texts and attributes of nodes (c/abi/nodes.h).

import {
  NAMESPACE_BITS,
  NAMESPACE_MASK,
  NAME_SHIFT,
  NODE_FIELD_START,
  NODE_WORDS,
  READ_ATTRIBUTE,
  READ_ATTRIBUTES,
  READ_NAME,
  READ_TEXT,
  SHARES_ATTRIBUTES,
} from "../abi_constants.mjs";
import { NO_BYTES, encodeText } from "../runtime/bytes.mjs";
import { checkWordCount, splitStrings } from "../runtime/reply.mjs";

const NAMESPACES = ["html", "svg", "math"];
// The parser can clone one element with a long attribute a million times. Clones therefore share
// their values, which are cached for each document by source offset.
const sharedValuesByState = new WeakMap();

export const getNameId = (state, nodeId) => state.links[nodeId * NODE_WORDS] >>> NAME_SHIFT;
const decodeOneString = (reply) => splitStrings(reply, 1)[0];

function requestValue(state, nodeId, readKind, decodeReply, argument = NO_BYTES) {
  return state.sendRequest(decodeReply, "wh_read", argument, nodeId, readKind, 0);
}

export function getNamespace(state, nodeId) {
  return NAMESPACES[getNameId(state, nodeId) & NAMESPACE_MASK];
}

/** Returns the local name of an element, or the target of a processing instruction. */
export function readName(state, nodeId) {
  return requestValue(state, nodeId, READ_NAME, decodeOneString);
}

/** Returns the local name of an element. A known HTML tag needs no export call. */
export function readTagName(state, nodeId) {
  const nameId = getNameId(state, nodeId);
  const knownName = nameId & NAMESPACE_MASK ? "" : state.pool.tagNames[nameId >> NAMESPACE_BITS];
  return knownName || readName(state, nodeId);
}

export function readText(state, nodeId) {
  return requestValue(state, nodeId, READ_TEXT, decodeOneString);
}

/** Returns the name, public identifier and system identifier of a doctype. */
export function readDoctype(state, nodeId) {
  return requestValue(state, nodeId, READ_TEXT, (reply) => splitStrings(reply, 3));
}

function readSharedValue(state, nodeId, keySuffix, readValue) {
  const offset = nodeId * NODE_WORDS;
  if (!(state.links[offset] & SHARES_ATTRIBUTES)) return readValue();
  if (!sharedValuesByState.has(state)) sharedValuesByState.set(state, new Map());
  const values = sharedValuesByState.get(state);
  const key = `${state.links[offset + NODE_FIELD_START]}${keySuffix}`;
  if (!values.has(key)) values.set(key, readValue());
  return values.get(key);
}

function decodeAttribute(reply) {
  return reply.text.length ? decodeOneString(reply) : null;
}

/** Returns the value of an attribute, or null if it is absent. */
export function readAttribute(state, nodeId, name) {
  if (!name) return null;
  return readSharedValue(state, nodeId, ` ${name}`, () =>
    requestValue(state, nodeId, READ_ATTRIBUTE, decodeAttribute, encodeText(name)),
  );
}

function decodeAttributes(reply) {
  checkWordCount(reply, 2);
  const strings = splitStrings(reply, 2 * reply.words[1]);
  const attributes = Object.create(null); // so that no name, such as `constructor`, is inherited
  for (let index = 0; index < strings.length; index += 2) {
    attributes[strings[index]] = strings[index + 1];
  }
  return Object.freeze(attributes);
}

/** Returns all attributes of an element, as a frozen object. */
export function readAttributes(state, nodeId) {
  return readSharedValue(state, nodeId, "", () =>
    requestValue(state, nodeId, READ_ATTRIBUTES, decodeAttributes),
  );
}
