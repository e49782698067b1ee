// Run by Deno, in a folder that python.py prepares. Runs the lessons in the kernel that the browser
// will use, and records the files that they read and the bytecode of the modules that they import.
import { start } from "./python.js";

const { sizes, cells } = JSON.parse(Deno.readTextFileSync("job.json"));
const wasRead = new Set();
const read = (path) => (wasRead.add(path), Deno.readFileSync(`root${path}`));
// Bytecode is smaller with no column numbers.
const pyodide = await start(sizes, read, import.meta.dirname, { PYTHONNODEBUGRANGES: "1" });

const kernel = pyodide.pyimport("pyodide_kernel").kernel_instance;
kernel._parent_header = pyodide.toPy({ header: { msg_id: "" }, metadata: {} });
kernel.interpreter.send_comm = () => {};
for (const cell of cells) {
  const reply = await kernel.run(cell);
  if (reply.get("status") !== "ok") throw new Error(`${cell}\n${reply.get("evalue")}`);
}
const paths = [...wasRead];

const compile = pyodide.runPython(`
import py_compile, sys
from importlib.util import cache_from_source

def bytecode(paths):
    imported = {vars(m).get("__file__") for m in list(sys.modules.values()) if hasattr(m, "__dict__")}
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH  # so that the source is never read
    return {
        path: py_compile.compile(
            path, cache_from_source(path), doraise=True, invalidation_mode=mode,
            optimize=0 if "/site-packages/" in path else 2,  # Python's own need no docstrings
        )
        for path in paths
        if path in imported and path.endswith(".py")
    }

bytecode
`);
const compiled = compile(paths).toJs({ dict_converter: Object.fromEntries });
for (const path of Object.values(compiled)) {
  Deno.mkdirSync(`root${path.slice(0, path.lastIndexOf("/"))}`, { recursive: true });
  Deno.writeFileSync(`root${path}`, pyodide.FS.readFile(path));
}
Deno.writeTextFileSync("result.json", JSON.stringify({ paths, compiled }));
