// `NodeHandle`, a reference to one node of a DocumentState. A node has at most one handle, so
// handles can be compared with ===.

import { KIND_ELEMENT, ROOT_NODE } from "../abi_constants.mjs";
import { createReplyError } from "../errors.mjs";
import { getNodeKind } from "./traversal.mjs";

const classesByKind = [];
const CONSTRUCTION_KEY = Symbol();

/** Return the DocumentState and the node ID of a handle. */
export let getState, getId;

export class NodeHandle {
  #state;
  #id;

  static {
    getState = (handle) => handle.#state;
    getId = (handle) => handle.#id;
  }

  constructor(key, state, nodeId) {
    if (key !== CONSTRUCTION_KEY) throw new TypeError("nodes are created only by parsing");
    this.#state = state;
    this.#id = nodeId;
  }
}

/** Sets the class that `getNode` instantiates for the KIND_* `kind`. */
export function registerNodeClass(kind, NodeClass) {
  classesByKind[kind] = NodeClass;
}

/** Returns the handle for `nodeId`, which is in range, or null for 0. `kind` may be omitted. */
export function getNode(state, nodeId, kind = undefined) {
  if (!nodeId) return null;
  const node = nodeId === ROOT_NODE ? state.root : state.nodes?.[nodeId];
  if (node) return node;
  const NodeClass = classesByKind[kind ?? getNodeKind(state, nodeId)];
  if (!NodeClass) throw createReplyError("wh_parse", "a node of a known kind", `node ${nodeId}`);
  const newNode = new NodeClass(CONSTRUCTION_KEY, state, nodeId);
  // The root is stored separately, so that reading only tables allocates no array.
  if (nodeId === ROOT_NODE) state.root = newNode;
  else (state.nodes ??= new Array(state.nodeCount))[nodeId] = newNode;
  return newNode;
}

/** Like `getNode`, for an ID that the module reported as that of an element. */
export function getElement(state, nodeId) {
  if (nodeId && getNodeKind(state, nodeId) !== KIND_ELEMENT) {
    throw createReplyError("wh_parse", `an element as node ${nodeId}`, getNodeKind(state, nodeId));
  }
  return getNode(state, nodeId);
}
