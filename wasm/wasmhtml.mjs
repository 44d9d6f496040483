// The JavaScript host for wasmhtml.wasm, for Node.js 18, browsers and workers. See
// docs/javascript.md.

export { Node } from "./src/dom/node.mjs";
export {
  Comment,
  Doctype,
  Document,
  Element,
  Fragment,
  ProcessingInstruction,
  Text,
} from "./src/dom/nodes.mjs";
export { LimitError, SandboxError, TableNotFoundError, WasmHTMLError } from "./src/errors.mjs";
export { DEFAULT_LIMITS } from "./src/limits.mjs";
export { Sandbox } from "./src/sandbox.mjs";
