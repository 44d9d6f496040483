// The entry point class, which applies one set of limits to every page.

import {
  MAX_PAGE_ARGUMENT_SIZE,
  PAGE_IS_FRAGMENT,
  PAGE_IS_TEXT,
  PAGE_SCRIPTING,
  PAGE_UNWRAPS_COMMENTS,
} from "./abi_constants.mjs";
import { ENCODING_OPTION, decodeBytes, detectEncodings } from "./detection.mjs";
import { getRootNode } from "./dom/nodes.mjs";
import { createTypeError } from "./errors.mjs";
import { DEFAULT_LIMITS, computeBudgets } from "./limits.mjs";
import { encodeText, viewBytes } from "./runtime/bytes.mjs";
import { DocumentState, encodeLabel } from "./runtime/document_state.mjs";
import { InstancePool } from "./runtime/instance_pool.mjs";
import { loadModule } from "./runtime/module_loader.mjs";
import {
  createOptionsParser,
  defineBooleanOption,
  defineOption,
  hasTypeTag,
  isCount,
  isPlainObject,
  isString,
  validateString,
} from "./validation.mjs";

const CONTEXT_PATTERN = /^(?:svg |math )?[A-Za-z][^\s/>\0]*$/;
const encoder = new TextEncoder();

const parseSandboxOptions = createOptionsParser({
  ...Object.fromEntries(
    Object.entries(DEFAULT_LIMITS).map(([name, value]) => [
      name,
      defineOption(value, "an integer >= 0", isCount),
    ]),
  ),
  isolate: defineBooleanOption(true),
});
const parsePageOptions = createOptionsParser({
  encoding: ENCODING_OPTION,
  scripting: defineBooleanOption(false),
  unwrapComments: defineBooleanOption(false),
});
const parseFragmentOptions = createOptionsParser({ scripting: defineBooleanOption(false) });

/** See wasmhtml.d.ts for the documentation of each member. */
export class Sandbox {
  #pool;

  static async create(wasm = null, options = undefined) {
    if (isPlainObject(wasm) && options === undefined) return Sandbox.create(null, wasm);
    return new Sandbox(await loadModule(wasm), options);
  }

  constructor(module, options) {
    if (!hasTypeTag(module, "WebAssembly.Module")) {
      throw createTypeError("module", "a WebAssembly.Module (or await Sandbox.create())", module);
    }
    const { isolate, ...limits } = parseSandboxOptions(options);
    this.#pool = new InstancePool(module, Object.freeze(limits), isolate);
  }

  get limits() {
    return this.#pool.limits;
  }

  get isolate() {
    return this.#pool.isolate;
  }

  #parseMarkup(markup, argument, flags) {
    let page;
    if (isString(markup)) {
      computeBudgets(this.limits, markup.length); // rejects an oversized page before encoding it
      page = encoder.encode(markup);
      flags |= PAGE_IS_TEXT;
    } else {
      page = viewBytes("markup", markup, "a string, an ArrayBuffer or a view of one");
    }
    return getRootNode(new DocumentState(this.#pool, page, argument, flags));
  }

  parse(markup, options) {
    const { encoding, scripting, unwrapComments } = parsePageOptions(options);
    const flags = (scripting ? PAGE_SCRIPTING : 0) | (unwrapComments ? PAGE_UNWRAPS_COMMENTS : 0);
    return this.#parseMarkup(markup, encodeLabel(isString(markup) ? null : encoding), flags);
  }

  parseFragment(markup, context = "div", options = undefined) {
    const flags = PAGE_IS_FRAGMENT | (parseFragmentOptions(options).scripting ? PAGE_SCRIPTING : 0);
    const argument = encodeText(validateString("context", context));
    if (!CONTEXT_PATTERN.test(context) || argument.length > MAX_PAGE_ARGUMENT_SIZE) {
      throw createTypeError("context", 'a tag name such as "td" or "svg path"', context);
    }
    return this.#parseMarkup(markup, argument, flags);
  }

  detect(data, options) {
    return this.detectAll(data, options)[0];
  }

  detectAll(data, options) {
    return detectEncodings(this.#pool, data, options);
  }

  decode(data, encoding = null) {
    return decodeBytes(this.#pool, data, encoding);
  }
}
