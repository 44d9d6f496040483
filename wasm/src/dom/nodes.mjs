// The class for each kind of node. Their members delegate; wasmhtml.d.ts documents them.

import {
  KIND_COMMENT,
  KIND_DOCTYPE,
  KIND_DOCUMENT,
  KIND_ELEMENT,
  KIND_FRAGMENT,
  KIND_PROCESSING_INSTRUCTION,
  KIND_TEXT,
  PAGE_IS_FRAGMENT,
  ROOT_NODE,
  SELECT_CLOSEST,
  SELECT_SELF,
} from "../abi_constants.mjs";
import { formatValue } from "../errors.mjs";
import { readRecords, readSchema } from "../tables/columns.mjs";
import { parseGridOptions } from "../tables/options.mjs";
import { readCellIds, readRows } from "../tables/rows.mjs";
import { isCount, validateString } from "../validation.mjs";
import { matchElement } from "./css.mjs";
import { Node, applyToNode, createElementGetter } from "./node.mjs";
import { getElement, getId, getNode, getState, registerNodeClass } from "./node_handle.mjs";
import {
  getNamespace,
  readAttribute,
  readAttributes,
  readDoctype,
  readName,
  readTagName,
} from "./node_values.mjs";

const TABLE_ROLE_PATTERN = /^[ \t\n\f\r]*(?:table|grid|treegrid)(?![^ \t\n\f\r])/i;
const INSPECT = Symbol.for("nodejs.util.inspect.custom");

export class Element extends Node {
  #isHtmlElement(tag) {
    return this.namespace === "html" && this.tag === tag;
  }

  #applyToTable(operation, options) {
    if (!this.#isHtmlElement("table") && !TABLE_ROLE_PATTERN.test(this.attr("role", ""))) {
      throw new TypeError(
        "the element must be a table, or have the role table, grid or treegrid; " +
          `got ${formatValue(this.tag)}. Use getTable() or tables() for the tables inside it`,
      );
    }
    return applyToNode(operation, this, options);
  }

  get tag() {
    return applyToNode(readTagName, this);
  }

  get namespace() {
    return applyToNode(getNamespace, this);
  }

  get attrs() {
    return applyToNode(readAttributes, this);
  }

  attr(name, defaultValue = null) {
    return applyToNode(readAttribute, this, validateString("name", name)) ?? defaultValue;
  }

  get content() {
    const [state, contentId] = [getState(this), getId(this) + 1];
    if (!this.#isHtmlElement("template") || contentId >= state.nodeCount) return null;
    const content = getNode(state, contentId);
    return content instanceof Fragment ? content : null;
  }

  matches(selector) {
    return applyToNode(matchElement, this, selector, SELECT_SELF) !== 0;
  }

  closest(selector) {
    return getElement(getState(this), applyToNode(matchElement, this, selector, SELECT_CLOSEST));
  }

  rows(options) {
    return this.#applyToTable(readRows, parseGridOptions(options));
  }

  cells(options) {
    const rows = this.#applyToTable(readCellIds, parseGridOptions(options));
    return rows.map((cellIds) => cellIds.map(createElementGetter(this)));
  }

  records(options) {
    return this.#applyToTable(readRecords, options);
  }

  getSchema(options) {
    return this.#applyToTable(readSchema, options);
  }

  [INSPECT]() {
    return `Element ${formatValue(this.tag, 40)}`;
  }
}

export class Document extends Node {
  #tables;

  #getTableAt(index) {
    this.#tables ??= this.select("table");
    if (!isCount(index) || index >= this.#tables.length) {
      const expected = `a non-negative integer below the table count, ${this.#tables.length}`;
      throw new RangeError(`index must be ${expected}; got ${formatValue(index)}`);
    }
    return this.#tables[index];
  }

  get encoding() {
    return getState(this).encoding;
  }

  records(index = 0, options = undefined) {
    return this.#getTableAt(index).records(options);
  }

  getSchema(index = 0, options = undefined) {
    return this.#getTableAt(index).getSchema(options);
  }
}

export class Fragment extends Node {}

class CharacterData extends Node {
  get data() {
    return this.text;
  }

  [INSPECT]() {
    return `${this.constructor.name} ${formatValue(this.data, 40)}`;
  }
}

export class Text extends CharacterData {}

export class Comment extends CharacterData {}

export class ProcessingInstruction extends CharacterData {
  get target() {
    return applyToNode(readName, this);
  }
}

export class Doctype extends Node {
  get text() {
    return "";
  }

  get name() {
    return applyToNode(readDoctype, this)[0];
  }

  get publicId() {
    return applyToNode(readDoctype, this)[1];
  }

  get systemId() {
    return applyToNode(readDoctype, this)[2];
  }
}

registerNodeClass(KIND_ELEMENT, Element);
registerNodeClass(KIND_TEXT, Text);
registerNodeClass(KIND_COMMENT, Comment);
registerNodeClass(KIND_DOCTYPE, Doctype);
registerNodeClass(KIND_DOCUMENT, Document);
registerNodeClass(KIND_FRAGMENT, Fragment);
registerNodeClass(KIND_PROCESSING_INSTRUCTION, ProcessingInstruction);

/** Returns the Document of a page, or the context Element of a fragment. */
export function getRootNode(state) {
  return getNode(state, ROOT_NODE, state.flags & PAGE_IS_FRAGMENT ? KIND_ELEMENT : KIND_DOCUMENT);
}
