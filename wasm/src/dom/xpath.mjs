// Encodes the variables of an XPath 1.0 expression, and decodes its result (c/abi/xpath.h).

import {
  XPATH_BOOLEAN,
  XPATH_ELEMENTS,
  XPATH_NODES,
  XPATH_NUMBER,
  XPATH_STRING,
} from "../abi_constants.mjs";
import { createReplyError, createTypeError } from "../errors.mjs";
import { encodeDoubles, encodeText, encodeWords, joinBytes } from "../runtime/bytes.mjs";
import { decodeText, splitStrings } from "../runtime/reply.mjs";
import { isString, listEntries, validateString } from "../validation.mjs";

function encodeValue(name, value, getNodeId) {
  if (isString(value)) return [XPATH_STRING, encodeText(value)];
  if (typeof value === "boolean") return [XPATH_BOOLEAN, Uint8Array.of(Number(value))];
  if (typeof value === "number") return [XPATH_NUMBER, encodeDoubles([value])];
  const nodeIds = Array.from(value?.[Symbol.iterator] ? value : [value], (node) => {
    const nodeId = getNodeId(node);
    if (nodeId) return nodeId;
    const expected = "a string, a boolean, a number, or nodes of the context node's document";
    throw createTypeError(`$${name}`, expected, node);
  });
  return [XPATH_NODES, encodeWords(nodeIds)];
}

function encodeVariable([name, value], getNodeId) {
  const [kind, data] = encodeValue(name, value, getNodeId);
  const encodedName = encodeText(validateString("each key of variables", name));
  return [encodeWords([kind, encodedName.length, data.length]), encodedName, data];
}

function decodeValue(state, reply, getNode) {
  const { exportName, words, text } = reply;
  const kind = words.at(-1);
  if (kind === XPATH_NODES || kind === XPATH_ELEMENTS) {
    const nodeIds = Array.from(words.subarray(0, -1)); // 0 stands for the next string
    const strings = splitStrings(reply, nodeIds.filter((nodeId) => !nodeId).length).values();
    return nodeIds.map((nodeId) =>
      nodeId ? getNode(state.validateNodeId(nodeId, exportName)) : strings.next().value,
    );
  }
  if (kind === XPATH_STRING) return decodeText(reply);
  if (kind === XPATH_NUMBER && text.length === 8) return new Float64Array(text.slice().buffer)[0];
  if (kind === XPATH_BOOLEAN && text.length === 1) return Boolean(text[0]);
  const received = `type ${kind} with ${text.length} bytes`;
  throw createReplyError(exportName, "a node-set, string, number or boolean", received);
}

/**
 * Returns the value of `expression` for the context node `nodeId`. `getNode` returns the Node for
 * an ID, and `getNodeId` the ID of a Node of this document, or 0 for any other value.
 */
export function evaluateXPath(state, nodeId, expression, variables, { getNode, getNodeId }) {
  const query = encodeText(validateString("expression", expression));
  const entries = variables === undefined ? [] : listEntries("variables", variables);
  const bindings = entries.flatMap((entry) => encodeVariable(entry, getNodeId));
  const argument = bindings.length ? joinBytes([...bindings, query]) : query;
  const decodeReply = (reply) => decodeValue(state, reply, getNode);
  const variablesSize = argument.length - query.length;
  return state.sendRequest(decodeReply, "wh_xpath", argument, nodeId, variablesSize);
}
