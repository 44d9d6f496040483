// Locates and compiles wasmhtml.wasm.

import { WasmHTMLError } from "../errors.mjs";
import { hasTypeTag } from "../validation.mjs";
import { viewBytes } from "./bytes.mjs";

// Not a literal in the import, so that bundlers for browsers do not try to resolve it.
const FILE_SYSTEM_MODULE = "node:fs/promises";
let bundledModule;

async function readUrl(url) {
  if (url.protocol === "file:") {
    const files = await import(/* webpackIgnore: true */ /* @vite-ignore */ FILE_SYSTEM_MODULE);
    return files.readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new WasmHTMLError(`cannot load ${url}: HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** Returns the module for `wasm`: its bytes, its URL, a compiled module, or null for our own. */
export async function loadModule(wasm) {
  if (wasm === null) {
    bundledModule ??= loadModule(new URL("../../wasmhtml.wasm", import.meta.url));
    return bundledModule.catch((error) => {
      bundledModule = undefined;
      throw error;
    });
  }
  if (hasTypeTag(wasm, "WebAssembly.Module")) return wasm;
  const data = hasTypeTag(wasm, "URL") ? await readUrl(wasm) : wasm;
  const expected = "the bytes of wasmhtml.wasm, its URL or a WebAssembly.Module";
  return WebAssembly.compile(viewBytes("wasm", data, expected));
}
