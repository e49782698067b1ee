// Keeps an explorer in the notebook, in JupyterLab and the front ends built on it.
//
// A widget cannot be shown without its kernel, so the file gets a still in its place, and the
// learner's work goes in the cell's metadata, which the kernel is sent when the cell runs again.

const VIEW = "application/vnd.jupyter.widget-view+json";
const METADATA_KEY = "perceptron_lab";
const STILLS = Symbol.for("perceptron-lab.stills");
const PAUSE = 400; // ms without a change, before the cell's metadata is written

// As `still_html` in svg.py: Jupyter strips <svg> from a notebook it does not trust, but not <img>.
function stillHtml(markup) {
  const page = document.createElement("div");
  page.innerHTML = markup;
  for (const svg of page.querySelectorAll("[data-panel]")) {
    const image = new Image(svg.viewBox.baseVal.width);
    image.alt = svg.parentNode.getAttribute("aria-label");
    svg.setAttribute("style", "color:#222222;background:#ffffff");
    const bytes = new TextEncoder().encode(new XMLSerializer().serializeToString(svg));
    const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    image.src = `data:image/svg+xml;base64,${btoa(text)}`;
    svg.replaceWith(image);
  }
  for (const box of page.querySelectorAll("[data-box]"))
    box.replaceWith(Object.assign(document.createElement("u"), { textContent: `\u00a0${box.dataset.text}\u00a0` }));
  for (const unshown of page.querySelectorAll("[hidden]")) unshown.remove();
  return `${page.innerHTML}<div><i>Run the cell to carry on from here.</i></div>`;
}

const viewOf = (output) => output.data?.[VIEW]?.model_id;
const isExplorer = (output) => [output.data?.["text/plain"]].flat()[0]?.startsWith("<Explorer: ");
const outputsOf = (cell) => cell.outputs?.toJSON() ?? [];

function asStill(output, markup) {
  const data = { "text/plain": output.data["text/plain"], "text/html": stillHtml(markup) };
  return { ...output, data, metadata: {} };
}

// The notebook's explorers: for each widget id, a function that records the work and gives the
// markup. JupyterLab has no hook on what it saves, so the method that it saves with is wrapped.
function explorersOf(notebook) {
  if (!notebook[STILLS]) {
    const explorers = (notebook[STILLS] = new Map());
    const toJSON = notebook.toJSON.bind(notebook);
    notebook.toJSON = () => {
      const markups = new Map([...explorers].map(([view, settle]) => [view, settle()]));
      const saved = (output) =>
        markups.has(viewOf(output)) ? asStill(output, markups.get(viewOf(output))) : output;
      const content = toJSON();
      for (const cell of content.cells) if (cell.outputs) cell.outputs = cell.outputs.map(saved);
      return content;
    };
  }
  return notebook[STILLS];
}

function record(cell, name, work) {
  const { [name]: before = "", ...others } = cell.getMetadata(METADATA_KEY) ?? {};
  if (work === before) return;
  const all = work ? { ...others, [name]: work } : others;
  if (Object.keys(all).length) cell.setMetadata(METADATA_KEY, all);
  else cell.deleteMetadata(METADATA_KEY);
}

// Homework goes in the cell's code, which every editor keeps and the grader can read.
function recordInCode(model, work) {
  const cells = [...(contextOf(model)?.model.cells ?? [])];
  const code = cells.find((cell) => cell.id === model.get("place").cell)?.sharedModel;
  const found = /(answers\s*=\s*)(["'])(.*?)\2\s*\)/.exec(code?.getSource() ?? "");
  if (!found || !work || found[3] === work) return;
  const start = found.index + found[1].length;
  code.updateSource(start, start + found[3].length + 2, `"${work}"`);
}

// As `Record` in problems/homework.py, but at once: the kernel may be busy when the student saves.
function recordBoxes(model, texts) {
  const { in_code } = model.get("place");
  const safe = texts.map((text) => text.replace(/[|"\\\p{Cc}\p{Zl}\p{Zp}]/gu, "?"));
  if (in_code) recordInCode(model, [in_code, ...safe].join("|"));
}

// After a reload the kernel still has the explorer, and the cell has only its still.
function revive(cell, { view, output }) {
  const outputs = outputsOf(cell);
  const still = outputs.filter(isExplorer)[output];
  if (!still || viewOf(still)) return;
  const live = { ...still, data: { "text/plain": still.data["text/plain"] } };
  live.data[VIEW] = { model_id: view, version_major: 2, version_minor: 0 };
  // Only a trusted cell shows widgets. Trust must not reach markup that came from the file.
  if (!cell.trusted && outputs.some((other) => other !== still && other.data)) return;
  cell.outputs.set(outputs.indexOf(still), live);
  cell.trusted = true;
}

async function keep(model, context) {
  await context.ready;
  const notebook = context.model;
  const { cell: id, name, view, in_code } = model.get("place");
  const cells = () => (notebook.isDisposed ? [] : [...notebook.cells]);
  const own = () => cells().filter((cell) => cell.id === id);
  let timer;
  const settle = () => {
    clearTimeout(timer);
    for (const cell of in_code ? [] : own()) record(cell, name, model.get("work"));
    return model.get("markup");
  };
  explorersOf(notebook).set(view, settle);
  model.on("change:work", () => {
    clearTimeout(timer);
    timer = setTimeout(settle, PAUSE);
  });

  // Once the kernel has gone, sliders would do nothing, so the page too shows the still.
  const { kernelChanged } = context.sessionContext;
  const retire = () => {
    kernelChanged.disconnect(retire);
    const markup = settle();
    explorersOf(notebook).set(view, () => markup);
    for (const cell of cells())
      outputsOf(cell).forEach((output, i) => {
        if (viewOf(output) === view) cell.outputs.set(i, asStill(output, markup));
      });
  };
  const explorer = await model.widget_manager.get_model(view);
  if (!explorer.comm_live) return retire();
  explorer.once("comm:close comm_live_update", retire);
  kernelChanged.connect(retire);
  const { dirty } = notebook;
  for (const cell of own()) revive(cell, model.get("place"));
  notebook.dirty = dirty; // the file would be the same as before
  settle();
  if (in_code) recordInCode(model, model.get("work"));
}

function contextOf({ widget_manager }) {
  return widget_manager?.context?.model?.cells ? widget_manager.context : null;
}

function initialize({ model }) {
  const context = contextOf(model);
  if (!context) return;
  // The explorer may have been closed already, by a second run of its cell.
  const begin = () => void keep(model, context).catch(console.warn);
  if (model.get("place").view) return begin();
  model.on("change:place", () => {
    model.off("change:place");
    begin();
  });
}
