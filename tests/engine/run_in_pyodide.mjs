// Installs a wheel in Pyodide and runs pytest there.
// usage: node run_in_pyodide.mjs WHEEL MOUNTS PYTEST_ARGUMENT...
// MOUNTS is a JSON object of host directories by their path in Pyodide.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { loadPyodide } from "pyodide";

const [wheel, mounts, ...pytestArguments] = process.argv.slice(2);
const indexURL = dirname(createRequire(import.meta.url).resolve("pyodide"));
const pyodide = await loadPyodide({ indexURL });
for (const [path, root] of Object.entries(JSON.parse(mounts))) {
  pyodide.FS.mkdirTree(path);
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, path);
}
pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "wheel", {
  extractDir: pyodide.runPython("import site; site.getsitepackages()[0]"),
});
pyodide.globals.set("arguments", pyodide.toPy(pytestArguments));
process.exitCode = pyodide.runPython(`
import os, sys
sys.dont_write_bytecode = True
sys.path += ["/packages", "/project/tests"]
os.environ["WASMHTML_DATA"] = "/data"
os.chdir("/project")
import pytest, wasmhtml
assert "site-packages" in wasmhtml.__file__
int(pytest.main(arguments))
`);
