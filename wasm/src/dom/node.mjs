// `Node`, the base class of all nodes. Its members delegate; wasmhtml.d.ts documents them.

import {
  NODE_FIELD_NEXT,
  NODE_FIELD_PARENT,
  NODE_FIELD_PREVIOUS,
  SELECT_DESCENDANTS,
} from "../abi_constants.mjs";
import { describeTables } from "../tables/metadata.mjs";
import { parseGridOptions } from "../tables/options.mjs";
import { readTables } from "../tables/rows.mjs";
import {
  BASE_URL_OPTION,
  DROP_OPTION,
  LIMIT_OPTION,
  createOptionsParser,
  validateValue,
} from "../validation.mjs";
import { convertToMarkdown, readLinks, readVisibleText, serializeNode } from "./conversion.mjs";
import { selectNodeIds, selectRecords, selectValues } from "./css.mjs";
import { findNodeIds, parseFindAllOptions, parseFindOptions } from "./find.mjs";
import { NodeHandle, getElement, getId, getNode, getState } from "./node_handle.mjs";
import { readText } from "./node_values.mjs";
import { findTableId } from "./table_search.mjs";
import {
  findLinkedElement,
  followLink,
  iterateDescendants,
  iterateLinks,
  listChildIds,
} from "./traversal.mjs";
import { evaluateXPath } from "./xpath.mjs";

const parseDropOptions = createOptionsParser({ drop: DROP_OPTION });
const parseLimitOptions = createOptionsParser({ limit: LIMIT_OPTION });
const parseMarkdownOptions = createOptionsParser({ baseUrl: BASE_URL_OPTION, drop: DROP_OPTION });

/** Calls `operation` with the state and the ID of `node`, followed by `parameters`. */
export function applyToNode(operation, node, ...parameters) {
  return operation(getState(node), getId(node), ...parameters);
}

/** Returns a function from the ID of an element in the document of `node` to its Element. */
export function createElementGetter(node) {
  return (nodeId) => getElement(getState(node), nodeId);
}

function getLinkedNode(node, findNodeId, field) {
  return getNode(getState(node), applyToNode(findNodeId, node, field));
}

function* iterateNodes(node, iterateNodeIds, field) {
  for (const nodeId of applyToNode(iterateNodeIds, node, field)) {
    yield getNode(getState(node), nodeId);
  }
}

export class Node extends NodeHandle {
  get parent() {
    return getLinkedNode(this, followLink, NODE_FIELD_PARENT);
  }

  get nextSibling() {
    return getLinkedNode(this, followLink, NODE_FIELD_NEXT);
  }

  get previousSibling() {
    return getLinkedNode(this, followLink, NODE_FIELD_PREVIOUS);
  }

  get nextElementSibling() {
    return getLinkedNode(this, findLinkedElement, NODE_FIELD_NEXT);
  }

  get previousElementSibling() {
    return getLinkedNode(this, findLinkedElement, NODE_FIELD_PREVIOUS);
  }

  get children() {
    return applyToNode(listChildIds, this).map((nodeId) => getNode(getState(this), nodeId));
  }

  get ancestors() {
    return iterateNodes(this, iterateLinks, NODE_FIELD_PARENT);
  }

  get nextSiblings() {
    return iterateNodes(this, iterateLinks, NODE_FIELD_NEXT);
  }

  get previousSiblings() {
    return iterateNodes(this, iterateLinks, NODE_FIELD_PREVIOUS);
  }

  get descendants() {
    return iterateNodes(this, iterateDescendants);
  }

  get text() {
    return applyToNode(readText, this);
  }

  get html() {
    return applyToNode(serializeNode, this, false);
  }

  get innerHtml() {
    return applyToNode(serializeNode, this, true);
  }

  toText(options) {
    return applyToNode(readVisibleText, this, parseDropOptions(options));
  }

  toMarkdown(options) {
    return applyToNode(convertToMarkdown, this, parseMarkdownOptions(options));
  }

  getLinks(baseUrl = null) {
    validateValue("baseUrl", BASE_URL_OPTION, baseUrl);
    return applyToNode(readLinks, this, baseUrl, createElementGetter(this));
  }

  select(selector, options) {
    const { limit } = parseLimitOptions(options);
    const nodeIds = applyToNode(selectNodeIds, this, selector, SELECT_DESCENDANTS, limit);
    return nodeIds.map(createElementGetter(this));
  }

  selectOne(selector) {
    const [nodeId] = applyToNode(selectNodeIds, this, selector, SELECT_DESCENDANTS, 1);
    return getElement(getState(this), nodeId);
  }

  selectValues(selector, options) {
    return applyToNode(selectValues, this, selector, parseLimitOptions(options).limit);
  }

  selectRecords(selector, fields, options) {
    return applyToNode(selectRecords, this, selector, fields, parseLimitOptions(options).limit);
  }

  find(tag, options) {
    const [nodeId] = applyToNode(findNodeIds, this, tag, parseFindOptions(options), 1);
    return getElement(getState(this), nodeId);
  }

  findAll(tag, options) {
    const filters = parseFindAllOptions(options);
    const nodeIds = applyToNode(findNodeIds, this, tag, filters, filters.limit);
    return nodeIds.map(createElementGetter(this));
  }

  xpath(expression, variables) {
    const state = getState(this);
    return applyToNode(evaluateXPath, this, expression, variables, {
      getNode: (nodeId) => getNode(state, nodeId),
      getNodeId: (node) => (node instanceof Node && getState(node) === state ? getId(node) : 0),
    });
  }

  tables(options) {
    return applyToNode(readTables, this, parseGridOptions(options));
  }

  describeTables(options) {
    const { drop } = parseDropOptions(options);
    return applyToNode(describeTables, this, drop, createElementGetter(this));
  }

  getTable(options) {
    return getElement(getState(this), applyToNode(findTableId, this, options));
  }
}
