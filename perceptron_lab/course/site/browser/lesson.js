// The bar above a live lesson. It runs the lesson, saves it, takes files in and hands work out.
const bar = document.createElement("header");
bar.id = "pl-bar";
bar.innerHTML = `
  <div>
    <a href="../../index.html">Lessons</a>
    <span id="pl-state"><span id="pl-status" role="status">Starting Python…</span>
      <a href="../../index.html#your-work" target="_blank">Work is kept only in this browser.</a></span>
    <button id="pl-add" disabled>Add a file</button>
    <button id="pl-hand-in" disabled>Download to hand in</button>
    <input id="pl-files" type="file" multiple hidden>
  </div>`;
document.body.prepend(bar);
const part = (name) => bar.querySelector(`#pl-${name}`);
const status = (text) => (part("status").textContent = text);
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--pl-bar", `${bar.offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(bar);

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** A row under the bar. It replaces the last one, unless that one offers an action. */
function note(text, label, action) {
  part("note")?.remove();
  const row = element("div", { id: action ? "pl-offer" : "pl-note" });
  row.append(element("span", { role: "alert", textContent: text }));
  if (action) row.append(element("button", { textContent: label, onclick: reporting(action) }));
  row.append(element("button", { textContent: "Dismiss", onclick: () => row.remove() }));
  bar.append(row);
}

function reporting(action) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      note(`That did not work: ${error.message ?? error}`);
    }
  };
}

async function until(test) {
  while (!test()) await new Promise((resolve) => setTimeout(resolve, 30));
}

// Jupyter opens the lesson too, and reports any failure, but only after a second's wait.
await until(() => window.jupyterapp);
await jupyterapp.started;
const wanted = new URLSearchParams(location.search).get("path");
jupyterapp.commands.execute("docmanager:open", { path: wanted, options: { ref: "_noref" } }).catch(console.info);
await until(() => jupyterapp.shell.currentWidget?.context);
const { commands, serviceManager: { contents }, shell: { currentWidget: panel } } = jupyterapp;
const { context, sessionContext } = panel;
await context.ready;

// One save at a time, Jupyter's own included: it takes two that overlap for a conflict.
const write = context.save.bind(context);
let queue = Promise.resolve();
context.save = () => (queue = queue.then(write, write));

// A lesson that was only looked at is not saved, so it follows the published one.
let touched = false, edited = false, timer = null, saving = null;
function save() {
  clearTimeout(timer);
  timer = null;
  const mine = (saving = context.save().then(
    () => timer || mine !== saving || status("Saved."),
    () => status("NOT SAVED. Download a copy."),
  ));
  return mine;
}
function changed() {
  if (!touched) return queueMicrotask(() => (context.model.dirty = false));
  edited = true;
  status("Saving…");
  timer ??= setTimeout(save, 500);
}
document.addEventListener("visibilitychange", () => timer && save());
for (const type of ["keydown", "pointerup", "input", "drop"]) {
  addEventListener(type, (event) => (touched ||= !bar.contains(event.target)), true);
}
context.model.contentChanged.connect(changed);
context.model.stateChanged.connect((_, { name, newValue }) => name === "dirty" && newValue && changed());

// From the open notebook, not from storage, so that work which could not be saved still gets out.
part("hand-in").onclick = reporting(() => {
  const file = new Blob([JSON.stringify(context.model.toJSON(), null, 1)], { type: "application/x-ipynb+json" });
  const name = context.path.split("/").pop();
  element("a", { href: URL.createObjectURL(file), download: name }).click();
  note(`${name} is in your downloads. Send that file to your instructor: nothing is sent for you.`);
});

const exists = (path) => contents.get(path, { content: false }).then(() => true, () => false);
async function spareName(path) {
  for (let n = 1; ; n++) {
    const spare = path.replace(/(\.[^./]*)?$/, (suffix) => ` (earlier ${n})${suffix}`);
    if (!(await exists(spare))) return spare;
  }
}

/** Put `model` at `path`. What was there is kept under another name, which is returned. */
async function put(path, model) {
  const spare = (await exists(path)) && (await spareName(path));
  if (spare) await contents.save(spare, await contents.get(path, { content: true }).then(
    ({ type, format, content }) => ({ type, format, content })));
  await contents.save(path, model);
  return spare;
}

async function replaceLesson(content) {
  touched = false; // so that no later save is written over the new lesson
  await save();
  const spare = await put(context.path, { type: "notebook", format: "json", content });
  sessionStorage.setItem("pl-note", `What you had before is kept as “${spare}”, under File > Open.`);
  context.model.dirty = false;
  location.reload();
}

const title = ({ cells }) => [cells[0]?.source].flat().join("").split("\n")[0];

async function add(files) {
  const said = [];
  for (const file of files) {
    const name = file.name.replace(/[%:]/g, "_"); // JupyterLite reads these as an escape and a drive
    const path = context.path.replace(/[^/]*$/, () => name);
    let model = { type: "file", format: "base64" };
    if (file.name.endsWith(".ipynb")) {
      const content = await file.text().then(JSON.parse).catch(() => null);
      if (!Array.isArray(content?.cells)) throw new Error(`${file.name} is not a notebook.`);
      // Browsers rename a second download, so the lesson is also known by its first line.
      const isThisLesson = title(content) === title(context.model.toJSON());
      if (isThisLesson || path === context.path) return replaceLesson(content);
      model = { type: "notebook", format: "json", content };
    } else {
      const bytes = new Uint8Array(await file.arrayBuffer());
      model.content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    }
    const spare = await put(path, model);
    said.push(`Added ${name}.`, spare ? `The old one is kept as “${spare}”.` : "");
    if (/\.(csv|tsv|txt)$/i.test(path)) said.push(`Read it with datasets.read_csv(${JSON.stringify(name)}).`);
  }
  note(said.join(" "));
}
part("add").onclick = () => part("files").click();
part("files").onchange = reporting(({ target }) => add([...target.files]).finally(() => (target.value = "")));
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (type === "drop") reporting(add)([...event.dataTransfer.files]);
  }, true);
}
part("add").disabled = part("hand-in").disabled = false;

const published = async (path) => (await fetch(`../${path}`, { cache: "no-cache" })).json();
async function advise() {
  const left = sessionStorage.getItem("pl-note");
  sessionStorage.removeItem("pl-note");
  if (left) return note(left);
  const newest = (await published("editions.json"))[context.path];
  if (newest && newest !== context.model.getMetadata("perceptron_lab_edition")) {
    note("A different version of this lesson has been published. Your own copy is as you left it.",
      "Open the new one, and keep mine", async () => replaceLesson(await published(`files/${context.path}`)));
  } else if (!navigator.serviceWorker) {
    note("Your code cannot see added files here. That needs an https address, in a window that is not private.");
  }
}
advise().catch(console.warn);

// One cell at a time, so that nothing scrolls and an error costs only its own cell.
await sessionContext.ready;
try {
  for (const cell of [...panel.content.widgets]) {
    if (cell.model?.type !== "code") continue;
    await cell.constructor.execute(cell, sessionContext);
    if (!edited) status("Running the lesson…");
  }
} catch (error) {
  console.info("The first run was cut short.", error); // by a restart, or by running a cell again
}
if (!edited) status("Ready.");
bar.dataset.ready = "true";
