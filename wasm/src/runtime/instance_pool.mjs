// A pool of instances. Each idle instance is a cache of the page that it last loaded. Acquiring an
// instance removes it from the pool and only a successful call releases it, so a trap discards it.

import { DEFAULT_LIMITS, MIB, computeBudgets } from "../limits.mjs";
import { Instance } from "./instance.mjs";
import { checkWordCount, createStatusError, splitStrings } from "./reply.mjs";

// WebAssembly memory never shrinks, so a larger instance is not reused for other pages.
export const MAX_POOLED_MEMORY_SIZE = 96 * MIB;
const MAX_TOTAL_MEMORY_SIZE = 2 * MAX_POOLED_MEMORY_SIZE;
const MAX_INSTANCE_COUNT = 16;
const MIN_CLASS_SIZE = 2 ** 14;
// An instance with more memory per byte of its size class is replaced when zeroing the excess has
// cost as much as the page faults of a new instance.
const MEMORY_PER_BYTE = 16;
const FAULT_TO_FILL_RATIO = 16;

/** The instances of one Sandbox. With `isolate`, each is fully reset before every page. */
export class InstancePool {
  #module;
  #idleEntries = []; // the least recently used first

  constructor(module, limits, isolate) {
    this.#module = module;
    this.limits = limits;
    this.isolate = isolate;
    const entry = this.createEntry(0);
    const reply = entry.instance.callExport("wh_names", DEFAULT_LIMITS, []);
    checkWordCount(reply, 1);
    const names = splitStrings(reply);
    this.tagNames = names.slice(0, reply.words[0]);
    this.encodingNames = names.slice(reply.words[0]);
    this.releaseEntry(entry, null);
  }

  // Isolation zeroes all of an instance's memory before each page, so each instance serves one
  // power of two of the page size.
  #getSizeClass(pageSize) {
    return this.isolate ? 32 - Math.clz32(pageSize / MIN_CLASS_SIZE) : 0;
  }

  /** Returns a new instance for pages of about `pageSize` bytes, with the pool's data about it. */
  createEntry(pageSize) {
    const instance = new Instance(this.#module, this.isolate);
    const sizeClass = this.#getSizeClass(pageSize);
    const expectedSize = instance.memorySize + MIN_CLASS_SIZE * MEMORY_PER_BYTE * 2 ** sizeClass;
    return { instance, sizeClass, expectedSize, excessSize: 0, token: null };
  }

  #removeLatestEntry(isSuitable) {
    const entries = this.#idleEntries;
    const index = entries.findLastIndex(isSuitable);
    if (index < 0) return undefined;
    return index === entries.length - 1 ? entries.pop() : entries.splice(index, 1)[0];
  }

  /** Returns the entry whose loaded page has `token`, or undefined. */
  acquireLoadedEntry(token) {
    return this.#removeLatestEntry((entry) => entry.token === token);
  }

  /** Returns an entry for a new page of `pageSize` bytes. */
  acquireEntry(pageSize) {
    const sizeClass = this.#getSizeClass(pageSize);
    const entry = this.#removeLatestEntry((candidate) => candidate.sizeClass === sizeClass);
    if (!entry) return this.createEntry(pageSize);
    const { memorySize } = entry.instance;
    if (this.isolate) entry.excessSize += Math.max(memorySize - entry.expectedSize, 0);
    return entry.excessSize > FAULT_TO_FILL_RATIO * memorySize ? this.createEntry(pageSize) : entry;
  }

  /** Makes `entry` idle. `token` identifies its loaded page, or is null. */
  releaseEntry(entry, token) {
    if (entry.instance.memorySize > MAX_POOLED_MEMORY_SIZE) return;
    const entries = this.#idleEntries;
    entry.token = token;
    entries.push(entry);
    let totalSize = 0;
    for (const { instance } of entries) totalSize += instance.memorySize;
    while (totalSize > MAX_TOTAL_MEMORY_SIZE || entries.length > MAX_INSTANCE_COUNT) {
      totalSize -= entries.shift().instance.memorySize;
    }
  }

  /** Calls an export that takes a page. The caller must release the entry that it returns. */
  submitPage(exportName, page, argument, parameters) {
    const budgets = computeBudgets(this.limits, page.length);
    const entry = this.acquireEntry(page.length);
    const reply = entry.instance.submitPage(exportName, budgets, page, argument, parameters);
    if (reply.status) {
      const error = createStatusError(reply, argument, parameters);
      this.releaseEntry(entry, null);
      throw error;
    }
    return { entry, reply, budgets };
  }

  /** Calls an export that leaves no document. `decodeReply` must copy what it returns. */
  processPage(decodeReply, exportName, page, argument, ...parameters) {
    const { entry, reply } = this.submitPage(exportName, page, argument, parameters);
    const result = decodeReply(reply);
    this.releaseEntry(entry, null);
    return result;
  }
}
