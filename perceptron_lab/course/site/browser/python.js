// Starts Pyodide on the files that python.py packed. JupyterLite's kernel imports this module in
// place of Pyodide's own, and so does the rehearsal.
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide as loadInterpreter } from "./pyodide.js";

// Done before the learner's folder is mounted, because every import would look there first.
const PREPARE = `
import bdb, pyodide_kernel, piplite.piplite
pyodide_kernel.ipython_shell.Completer.use_jedi = False
import numpy.random
from perceptron_lab import check, practice
from perceptron_lab.exercises.syllabus import bundled_course
from perceptron_lab.views import draw, explore
bundled_course()
`;

/** `sizes` maps each file's path to its length. `read(path)` is called when one is first read. */
export async function start(sizes, read, indexURL, variables = {}) {
  const fsInit = (FS) => {
    for (const [path, usedBytes] of Object.entries(sizes)) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      const node = Object.assign(FS.create(path), { usedBytes });
      let contents;
      const get = () => {
        try {
          return (contents ??= read(path));
        } catch (error) {
          console.warn(error);
          throw new FS.ErrnoError(38); // Emscripten's ENETDOWN, which Python raises as OSError
        }
      };
      Object.defineProperty(node, "contents", { get, set: (bytes) => (contents = bytes) });
    }
  };
  const env = { PYTHONPATH: "/lib/python3.14", ...variables }; // the library is not in its zip
  const pyodide = await loadInterpreter({ indexURL, createPyodideModule, fsInit, env });
  pyodide.runPython(PREPARE, { globals: pyodide.toPy({}) });
  return pyodide;
}

function fetchNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(name, import.meta.url), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name}: ${request.status}`);
  return new Uint8Array(request.response);
}

async function load() {
  const response = await fetch(new URL("start.bin", import.meta.url), { cache: "no-cache" });
  const stream = response.body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const newline = bytes.indexOf(10);
  const { sizes, places } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, newline)));
  const parts = { start: bytes.subarray(newline + 1) };
  const read = (path) => {
    const [part, offset] = places[path];
    return (parts[part] ??= fetchNow(part)).subarray(offset, offset + sizes[path]);
  };
  return start(sizes, read, new URL(".", import.meta.url).href);
}

let loading;
/** The kernel may find Python loading already: see early.js. */
export async function loadPyodide({ stdout, stderr } = {}) {
  const pyodide = await (loading ??= load());
  if (stdout) pyodide.setStdout({ batched: stdout });
  if (stderr) pyodide.setStderr({ batched: stderr });
  return pyodide;
}
