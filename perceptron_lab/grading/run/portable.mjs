// Deno's side of the portable sandbox, in three stages. "bare" saves a started Python. "ready"
// loads that, imports the libraries and saves its memory. "serve" puts that memory back before
// each job, so that every notebook begins with the same interpreter and no import is paid for.
import process from "node:process";
import { loadPyodide } from "./pyodide/pyodide.mjs";

const [stage, jobFile, limits] = Deno.args;
const here = import.meta.dirname;
const env = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", HOME: "/scratch", TMPDIR: "/scratch", USER: "student" };
const snapshot = stage === "bare" ? { _makeSnapshot: true } : { _loadSnapshot: Deno.readFileSync(`${here}/bare`) };
const pyodide = await loadPyodide({ indexURL: `${here}/pyodide`, env, ...snapshot });
const { FS, _module: wasm } = pyodide;

// Pyodide's own way in makes JavaScript objects that the saved memory would then point to.
function python(code) {
  if (wasm._PyRun_SimpleString(wasm.stringToNewUTF8(code))) Deno.exit(1);
}

if (stage === "bare") {
  python("import ctypes, sys; sys.path.append('/libraries')");
  Deno.writeFileSync(`${here}/bare`, pyodide.makeMemorySnapshot());
  Deno.exit(0);
}

// Compiled libraries live partly outside Python's memory. Loaded in one order from one snapshot,
// they land in the same places every time.
FS.mkdir("/libraries");
FS.mount(FS.filesystems.NODEFS, { root: `${here}/lib` }, "/libraries");
python(`
for name in """_core/_multiarray_umath linalg/_umath_linalg random/bit_generator random/_common
    random/_bounded_integers random/_generator random/_mt19937 random/_pcg64 random/_philox
    random/_sfc64 random/mtrand""".split():
    ctypes.CDLL(f"/libraries/numpy/{name}.cpython-314-wasm32-emscripten.so")
`);

if (stage === "ready") {
  python("from perceptron_lab.grading.run import wasm; wasm.prepare()");
  Deno.writeFileSync(`${here}/ready`, wasm.HEAPU8.subarray(0, wasm._sbrk(0)));
  Deno.exit(0);
}

function send(bytes) {
  for (let done = 0; done < bytes.length; ) done += Deno.stdout.writeSync(bytes.subarray(done));
}
const sendJson = (value) => send(new TextEncoder().encode(JSON.stringify(value) + "\n"));

// What is written to /dev/said goes to the grader. /dev/clock gives the CPU time used, and sleeps
// for as many seconds as are written to it.
function device(name, number, operations) {
  FS.registerDevice(FS.makedev(number, 0), operations);
  FS.mkdev(`/dev/${name}`, FS.makedev(number, 0));
}
const bytesOf = (buffer, offset, length) => new Uint8Array(buffer.buffer, buffer.byteOffset + offset, length);
device("said", 200, { write: (_, ...place) => (send(bytesOf(...place)), place[2]) });
device("clock", 201, {
  read(_, ...place) {
    const { user, system } = process.cpuUsage();
    return new TextEncoder().encodeInto(`${(user + system) / 1e6}`, bytesOf(...place)).written;
  },
  write(_, ...place) {
    const seconds = Number(new TextDecoder().decode(bytesOf(...place)));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000 * seconds);
    return place[2];
  },
});
const silent = { write: (bytes) => bytes.length };
pyodide.setStdout(silent);
pyodide.setStderr(silent);
pyodide.setStdin({ read: () => 0 });

// Python's files are in memory, and have the same limits as those on a disk.
const [largestFile, mostBytes, mostFiles, outOfRoom] = JSON.parse(limits);
let files = 0, bytes = 0;
function before(name, check) {
  const original = FS[name];
  FS[name] = (...given) => (check(...given), original(...given));
}
function grow(node, size) {
  if (size > largestFile) throw new FS.ErrnoError(pyodide.ERRNO_CODES.EFBIG);
  if ((bytes += Math.max(0, size - node.usedBytes)) > mostBytes) Deno.exit(outOfRoom);
}
before("write", (stream, _, __, length) => FS.isFile(stream.node.mode) && stream.node.mount.type === FS.filesystems.MEMFS && grow(stream.node, stream.position + length));
before("doTruncate", (_, node, size) => grow(node, size));
before("mknod", () => ++files > mostFiles && Deno.exit(outOfRoom));

async function probe(secret, fresh, port) {
  for (const act of [
    () => sendJson({ seen: Deno.readTextFileSync(secret) }),
    () => Deno.writeTextFileSync(fresh, ""),
    () => Deno.connect({ hostname: "127.0.0.1", port }),
  ]) {
    try {
      await act();
    } catch {} // as it should be
  }
}

const ready = Deno.readFileSync(`${here}/ready`);
const count = () => Object.keys(wasm.LDSO.loadedLibsByName).length;
const [loaded, streams] = [count(), FS.streams.length];
while (Deno.stdin.readSync(new Uint8Array(1))) {
  const job = Deno.readFileSync(jobFile), targets = JSON.parse(new TextDecoder().decode(job)).probe;
  if (targets) await probe(...targets);
  if (ready.length > wasm.HEAPU8.length) wasm._sbrk(ready.length - wasm._sbrk(0));
  wasm.HEAPU8.fill(0, ready.length).set(ready);
  FS.mount(FS.filesystems.MEMFS, {}, "/scratch");
  FS.chdir("/scratch");
  FS.writeFile("/tmp/job", job);
  files = bytes = 0;
  try {
    python("from perceptron_lab.grading.run.wasm import main; main()");
  } catch (error) {
    Deno.exit(error?.status ?? 1);
  }
  // A library loaded since would lose its memory, and memory that has grown is never given back.
  if (count() !== loaded || wasm.HEAPU8.length > 3 * ready.length) Deno.exit(0);
  for (const stream of FS.streams.slice(streams)) if (stream) FS.close(stream);
  FS.chdir("/");
  FS.unmount("/scratch");
  send(Uint8Array.of(10));
}
