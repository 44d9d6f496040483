// The host's state of one parsed document: its source and its image (docs/embedding.md).

import { MAX_PAGE_ARGUMENT_SIZE, NODE_WORDS, ROOT_NODE } from "../abi_constants.mjs";
import { createReplyError } from "../errors.mjs";
import { createBudgetError } from "../limits.mjs";
import { NO_BYTES, encodeText } from "./bytes.mjs";
import { MAX_POOLED_MEMORY_SIZE } from "./instance_pool.mjs";
import { checkWordCount, createEncodingError, createStatusError } from "./reply.mjs";

const NOT_TRANSCODED = 0xffffffff;
// Documents that are used alternately would evict each other from a shared instance on every call.
const RELOADS_BEFORE_NEW_INSTANCE = 8;

/** Returns a WHATWG `label`, or null for none, as the argument of an export that takes a page. */
export function encodeLabel(label) {
  if (label === null) return NO_BYTES;
  const bytes = encodeText(label);
  if (bytes.length > MAX_PAGE_ARGUMENT_SIZE) throw createEncodingError(label);
  return bytes;
}

/** Returns the name of the encoding in a reply of wh_parse, or null for a page that was text. */
export function decodeEncodingName(pool, reply) {
  checkWordCount(reply, 4);
  const names = pool.encodingNames;
  if (reply.words[1] >= names.length) {
    throw createReplyError("wh_parse", `an encoding below ${names.length}`, reply.words[1]);
  }
  return names[reply.words[1]] || null;
}

/**
 * A document that is independent of any instance: each request loads it into one if needed. The
 * image is copied only when it is first needed, because reading tables does not need it.
 */
export class DocumentState {
  #token = Symbol();
  #page;
  #argument;
  #layout; // the location of the image and the source in the instance that parsed the page
  #snapshot; // copies of both
  #ownedEntry; // an instance that is too large for the pool
  #reloadCount = 0;

  /** Parses `page`. `argument` is an encoding label, or the context of a fragment. */
  constructor(pool, page, argument, flags) {
    this.pool = pool;
    this.flags = flags;
    this.root = this.nodes = undefined; // Node objects, which dom/node_handle.mjs creates
    this.#argument = argument;
    this.#releaseEntry(this.#parsePage(page));
    this.#page = page.slice(); // the caller may reuse its buffer
  }

  #parsePage(page) {
    const { pool, flags } = this;
    const { entry, reply, budgets } = pool.submitPage("wh_parse", page, this.#argument, [flags]);
    this.encoding = decodeEncodingName(pool, reply);
    const [nodeCount, , sourceSize] = reply.words;
    const maxNodeCount = Math.floor(reply.text.length / (4 * NODE_WORDS));
    if (nodeCount <= ROOT_NODE || nodeCount > maxNodeCount) {
      throw createReplyError("wh_parse", `a node count from 2 to ${maxNodeCount}`, nodeCount);
    }
    if (nodeCount > budgets.nodes) throw createBudgetError("nodes", budgets);
    this.budgets = budgets;
    this.nodeCount = nodeCount;
    this.#layout = {
      imageAddress: reply.text.byteOffset,
      imageSize: reply.text.length,
      sourceSize,
    };
    return entry;
  }

  /** Copies the image from `instance`, which parsed the page. Only edits would have changed it. */
  #createSnapshot(instance) {
    const { imageAddress, imageSize, sourceSize } = this.#layout;
    const image = instance.copyParsedData(imageSize, imageAddress);
    const source = sourceSize === NOT_TRANSCODED ? this.#page : instance.copyParsedData(sourceSize);
    const links = new Uint32Array(image.buffer, 0, this.nodeCount * NODE_WORDS);
    [this.#snapshot, this.#page] = [{ image, source, links }, undefined];
  }

  /** The node records of the image, as NODE_WORDS words for each node. */
  get links() {
    if (!this.#snapshot) {
      const entry = this.#acquireEntry();
      if (!this.#snapshot) this.#createSnapshot(entry.instance);
      this.#releaseEntry(entry);
    }
    return this.#snapshot.links;
  }

  #acquireEntry() {
    const entry = this.#ownedEntry ?? this.pool.acquireLoadedEntry(this.#token);
    this.#ownedEntry = undefined;
    return entry ?? this.#reloadPage();
  }

  #reloadPage() {
    if (!this.#snapshot) {
      const parsedEntry = this.#parsePage(this.#page);
      this.#createSnapshot(parsedEntry.instance);
      return parsedEntry;
    }
    const { source, image } = this.#snapshot;
    const needsNewInstance = ++this.#reloadCount % RELOADS_BEFORE_NEW_INSTANCE === 0;
    const { pool } = this;
    const entry = needsNewInstance
      ? pool.createEntry(source.length)
      : pool.acquireEntry(source.length);
    entry.instance.loadPage(this.budgets, source, image);
    return entry;
  }

  #releaseEntry(entry) {
    if (entry.instance.memorySize > MAX_POOLED_MEMORY_SIZE) this.#ownedEntry = entry;
    else this.pool.releaseEntry(entry, this.#token);
  }

  /** Calls an export on this document. `decodeReply` must copy what it returns. */
  sendRequest(decodeReply, exportName, argument, ...parameters) {
    const entry = this.#acquireEntry();
    const reply = entry.instance.sendRequest(exportName, this.budgets, argument, parameters);
    const error = reply.status ? createStatusError(reply, argument, parameters) : undefined;
    const result = error ? undefined : decodeReply(reply);
    this.#releaseEntry(entry);
    if (error) throw error;
    return result;
  }

  /** Returns `nodeId`, from a reply of `exportName`, after checking that it is in range. */
  validateNodeId(nodeId, exportName) {
    if (nodeId >= ROOT_NODE && nodeId < this.nodeCount) return nodeId;
    throw createReplyError(exportName, `a node ID from 1 to ${this.nodeCount - 1}`, nodeId);
  }
}
