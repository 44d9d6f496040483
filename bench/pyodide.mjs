// Runs bench/feature_calls.py in Pyodide, and prints its result as JSON.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

const indexURL = dirname(createRequire(import.meta.url).resolve("pyodide"));
const pyodide = await loadPyodide({ indexURL });
const root = fileURLToPath(new URL("..", import.meta.url));
pyodide.FS.mkdir("/project");
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, "/project");
const result = pyodide.runPython(`
import json, sys
sys.dont_write_bytecode = True
sys.path += ["/project", "/project/pyhost"]
from bench.feature_calls import measure_features
json.dumps(measure_features())
`);
console.log(result);
