// The host side of the ABI, and the only code that accesses the module's memory. No value from the
// module is trusted: every range is validated before it is read.

import {
  ABI_VERSION,
  COST_OF_BYTE,
  FAILURE_MEMORY,
  FAILURE_NAMES,
  FAILURE_OUTPUT,
  FAILURE_WORK,
  HEAP_PADDING,
  REPLY_FIELD_ARGUMENT_ADDRESS,
  REPLY_FIELD_FAILURE,
  REPLY_FIELD_STATUS,
  REPLY_FIELD_TEXT,
  REPLY_FIELD_TEXT_SIZE,
  REPLY_FIELD_WORDS,
  REPLY_FIELD_WORD_COUNT,
  REPLY_WORDS,
} from "../abi_constants.mjs";
import { LimitError, SandboxError, createReplyError } from "../errors.mjs";
import { createBudgetError } from "../limits.mjs";

const BUDGET_BY_FAILURE = new Map([
  [FAILURE_MEMORY, "memory"],
  [FAILURE_OUTPUT, "output"],
  [FAILURE_WORK, "work"],
]);
// Lower bounds of what the module charges to the output budget. An image counts as memory instead.
const MIN_WORD_COST = 32;
const MIN_TEXT_BYTE_COSTS = { wh_parse: 0, wh_tables: 1 };

const toKib = (size) => Math.floor(size / 1024);

/** One instance of the module, with at most one page. It must be discarded after any exception. */
export class Instance {
  #exports;
  #buffer;
  #pageAddress;
  #replyAddress;
  #replyFields;
  #argumentAddress = 0;

  constructor(module, isolate) {
    const exports = (this.#exports = new WebAssembly.Instance(module, {}).exports);
    const version = exports.wh_version?.();
    if (version !== ABI_VERSION) {
      throw new SandboxError(`the module must have ABI version ${ABI_VERSION}; got ${version}`);
    }
    exports._initialize();
    this.#pageAddress = exports.wh_page_address() >>> 0;
    this.#replyAddress = exports.wh_reply_address() >>> 0;
    this.#updateViews();
    if (!isolate) exports.wh_disable_isolation();
  }

  #updateViews() {
    this.#buffer = this.#exports.memory.buffer;
    this.memorySize = this.#buffer.byteLength;
    const address = this.#replyAddress;
    this.#replyFields = this.#createView("wh_reply_address", Uint32Array, address, REPLY_WORDS);
  }

  /** Returns a typed array for a range that the export `exportName` specified. */
  #createView(exportName, ArrayType, address, count) {
    const alignment = ArrayType.BYTES_PER_ELEMENT;
    const size = count * alignment;
    if (address % alignment !== 0) {
      throw createReplyError(exportName, `an address aligned to ${alignment} bytes`, address);
    }
    if (address + size > this.memorySize) {
      const expected = `a range within ${this.memorySize} bytes`;
      throw createReplyError(exportName, expected, `${size} bytes at ${address}`);
    }
    return new ArrayType(this.#buffer, address, count);
  }

  #createTrapError(cause, budgets) {
    this.#updateViews();
    const failure = this.#replyFields[REPLY_FIELD_FAILURE];
    const budget = BUDGET_BY_FAILURE.get(failure);
    if (budget) return createBudgetError(budget, budgets);
    if (failure === FAILURE_NAMES) {
      return new LimitError("names", "the page is over the fixed limit of a million tag names");
    }
    return new SandboxError(`the module trapped: ${cause.message}`);
  }

  #invokeExport(exportName, budgets, parameters) {
    try {
      this.#exports[exportName](...parameters, budgets.work);
    } catch (cause) {
      throw this.#createTrapError(cause, budgets);
    }
    if (this.#replyFields.length === 0) this.#updateViews(); // growth detaches the buffer
  }

  #writeMemory(address, bytes, budgets) {
    if (bytes.length === 0) return;
    const end = address + bytes.length;
    if (end >= 2 ** 32) throw createBudgetError("memory", budgets);
    if (end > this.memorySize) this.#invokeExport("wh_provide", budgets, [end]);
    this.#createView("wh_provide", Uint8Array, address, bytes.length).set(bytes);
  }

  /** Calls an export with exactly `parameters` and the work limit, and returns its reply. */
  callExport(exportName, budgets, parameters) {
    this.#invokeExport(exportName, budgets, parameters);
    const fields = this.#replyFields;
    const [textSize, wordCount] = [fields[REPLY_FIELD_TEXT_SIZE], fields[REPLY_FIELD_WORD_COUNT]];
    const words = this.#createView(exportName, Uint32Array, fields[REPLY_FIELD_WORDS], wordCount);
    const text = this.#createView(exportName, Uint8Array, fields[REPLY_FIELD_TEXT], textSize);
    const textCost = textSize * (MIN_TEXT_BYTE_COSTS[exportName] ?? COST_OF_BYTE);
    // A small reply may be an error message, which is exempt from the budget.
    if (textSize + wordCount > 4096 && wordCount * MIN_WORD_COST + textCost > budgets.output) {
      throw createBudgetError("output", budgets);
    }
    this.#argumentAddress = fields[REPLY_FIELD_ARGUMENT_ADDRESS];
    return { exportName, status: fields[REPLY_FIELD_STATUS], words, text };
  }

  /** Calls an export that operates on the loaded page. */
  sendRequest(exportName, budgets, argument, parameters) {
    if (this.#argumentAddress < this.#pageAddress) {
      const expected = `an argument address of at least ${this.#pageAddress}`;
      throw createReplyError(exportName, expected, this.#argumentAddress);
    }
    this.#writeMemory(this.#argumentAddress, argument, budgets);
    return this.callExport(exportName, budgets, [argument.length, ...parameters]);
  }

  /** Calls an export that takes a new page, which replaces the loaded one. */
  submitPage(exportName, budgets, page, argument, parameters, argumentOffset = page.length) {
    this.#writeMemory(this.#pageAddress, page, budgets);
    this.#writeMemory(this.#pageAddress + argumentOffset, argument, budgets);
    const sizes = [page.length, argument.length, toKib(budgets.memory), toKib(budgets.output)];
    return this.callExport(exportName, budgets, [...sizes, ...parameters]);
  }

  /** Loads a previously parsed page from its `source` and `image`. */
  loadPage(budgets, source, image) {
    const imageOffset = Math.ceil((source.length + HEAP_PADDING) / 16) * 16;
    this.submitPage("wh_load", budgets, source, image, [], imageOffset);
  }

  /** Returns a copy of a range that wh_parse reported, by default at the start of the source. */
  copyParsedData(size, address = this.#pageAddress) {
    return this.#createView("wh_parse", Uint8Array, address, size).slice();
  }
}
