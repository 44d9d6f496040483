// Follows the links between nodes in the document's image, without calling the module.

import {
  KIND_DOCUMENT,
  KIND_ELEMENT,
  KIND_FRAGMENT,
  KIND_MASK,
  NODE_FIELD_FIRST_CHILD,
  NODE_FIELD_NEXT,
  NODE_FIELD_PARENT,
  NODE_FIELD_PREVIOUS,
  NODE_WORDS,
} from "../abi_constants.mjs";
import { createReplyError } from "../errors.mjs";

export function getNodeKind(state, nodeId) {
  return state.links[nodeId * NODE_WORDS] & KIND_MASK;
}

function canHaveChildren(state, nodeId) {
  const kind = getNodeKind(state, nodeId);
  return kind === KIND_ELEMENT || kind === KIND_DOCUMENT || kind === KIND_FRAGMENT;
}

/** Returns the ID of the node that the NODE_FIELD_* `field` of `nodeId` refers to, or 0. */
export function followLink(state, nodeId, field) {
  if (field === NODE_FIELD_FIRST_CHILD && !canHaveChildren(state, nodeId)) return 0;
  const targetId = state.links[nodeId * NODE_WORDS + field];
  if (!targetId) return 0;
  state.validateNodeId(targetId, "wh_parse");
  // The first child links back to the last child, which is the one with no next sibling.
  const isWrapped = field === NODE_FIELD_PREVIOUS && !followLink(state, targetId, NODE_FIELD_NEXT);
  return isWrapped ? 0 : targetId;
}

function checkStepCount(stepCount, maxStepCount, nodeId) {
  if (stepCount > maxStepCount) {
    throw createReplyError("wh_parse", "acyclic links", `a cycle at node ${nodeId}`);
  }
}

/** Yields the IDs that `field` leads to from `nodeId`. */
export function* iterateLinks(state, nodeId, field) {
  for (let stepCount = 1; (nodeId = followLink(state, nodeId, field)); stepCount++) {
    checkStepCount(stepCount, state.nodeCount, nodeId);
    yield nodeId;
  }
}

/** Returns the ID of the first element that `field` leads to from `nodeId`, or 0. */
export function findLinkedElement(state, nodeId, field) {
  for (const targetId of iterateLinks(state, nodeId, field)) {
    if (getNodeKind(state, targetId) === KIND_ELEMENT) return targetId;
  }
  return 0;
}

export function listChildIds(state, nodeId) {
  const childIds = [];
  let childId = followLink(state, nodeId, NODE_FIELD_FIRST_CHILD);
  for (; childId; childId = followLink(state, childId, NODE_FIELD_NEXT)) {
    checkStepCount(childIds.push(childId), state.nodeCount, childId);
    const parentId = followLink(state, childId, NODE_FIELD_PARENT);
    if (parentId !== nodeId) throw createReplyError("wh_parse", `the parent ${nodeId}`, parentId);
  }
  return childIds;
}

/** Yields the IDs of the descendants of `rootId` in document order. */
export function* iterateDescendants(state, rootId) {
  let [nodeId, stepCount] = [followLink(state, rootId, NODE_FIELD_FIRST_CHILD), 0];
  while (nodeId) {
    yield nodeId;
    let nextId = followLink(state, nodeId, NODE_FIELD_FIRST_CHILD);
    // A walk enters and leaves each node once.
    checkStepCount(++stepCount, 2 * state.nodeCount, nodeId);
    while (!nextId && nodeId && nodeId !== rootId) {
      checkStepCount(++stepCount, 2 * state.nodeCount, nodeId);
      nextId = followLink(state, nodeId, NODE_FIELD_NEXT);
      nodeId = followLink(state, nodeId, NODE_FIELD_PARENT);
    }
    nodeId = nextId;
  }
}
