// Shows the markup that Python sends, and reports the pointer, keys and boxes. No mathematics here.

// Replaces only what differs, so that the browser need not lay out the axes and labels again.
function patch(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  if (old.length !== fresh.length) return shown.replaceChildren(...fresh);
  fresh.forEach((node, i) => {
    if (node.isEqualNode(old[i])) return;
    if (node.dataset?.box && node.innerHTML === old[i].innerHTML && node.tagName === old[i].tagName)
      return [...node.attributes].forEach(({ name, value }) => old[i].setAttribute(name, value));
    if (node.cloneNode().isEqualNode(old[i].cloneNode())) patch(old[i], node);
    else old[i].replaceWith(node);
  });
}

const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.altKey);

function hasControlAfter(element, cell) {
  return [...cell.querySelectorAll(".jp-OutputArea-output *")].some(
    (other) =>
      element.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING &&
      other.tabIndex >= 0 && !other.disabled && other.offsetParent,
  );
}

// Escape leads out to the cell, and Tab from the last control to the next cell. Left to itself,
// the browser would skip to the next link or control, however far down that is.
function wayOut({ key, shiftKey, target }) {
  const cell = target.closest(".jp-Cell");
  if (key === "Escape") return cell;
  if (key !== "Tab" || shiftKey || !cell || hasControlAfter(target, cell)) return null;
  return cell.nextElementSibling;
}

// To the notebook, a plain R or an arrow is a command. Ctrl+S and Shift+Enter still reach it.
const isOurs = (event) => isPlain(event) && !(event.shiftKey && event.key === "Enter");

function keepFromNotebook(event) {
  if (!isOurs(event)) return;
  event.stopPropagation();
  const cell = wayOut(event);
  if (!cell) return;
  event.preventDefault();
  cell.focus();
}

function render({ model, el }) {
  const draft = document.createElement("template");
  const paint = () => {
    draft.innerHTML = model.get("markup");
    patch(el, draft.content);
    boxes().forEach((box, k) => {
      if (unheard.get(k) === box.dataset.text) unheard.delete(k);
      const text = unheard.get(k) ?? box.dataset.text;
      if (box.value !== text) box.value = text;
    });
  };
  const boxes = () => [...el.querySelectorAll("[data-box]")];
  const unheard = new Map(); // what has been typed, and has not yet come back from the kernel
  el.addEventListener("input", ({ target: { dataset, value } }) => {
    unheard.set(Number(dataset.box), value);
    recordBoxes(model, boxes().map((box) => box.value));
    model.send({ type: "box", box: Number(dataset.box), text: value });
  });
  el.classList.toggle("pl-unkept", !contextOf(model));
  model.on("change:markup", paint);
  el.classList.add("pl-canvas");
  paint();

  // One move is in flight at a time and only the newest waits, so a drag builds no backlog.
  let panel = null, busy = false, waiting = null;
  const send = (message) => {
    busy = true;
    waiting = null;
    model.send(message);
  };
  model.on("msg:custom", () => {
    busy = false;
    if (waiting) send(waiting);
  });
  const report = (type, event) => {
    const toPanel = el.querySelector(`[data-panel="${panel}"]`).getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPanel);
    const message = { type, panel, pixel: [x, y] };
    if (type === "move" && busy) waiting = message;
    else send(message);
  };
  el.addEventListener("pointerdown", (event) => {
    const svg = event.target.closest("[data-panel]");
    if (!svg || event.button || !model.get("pointer")) return;
    panel = Number(svg.dataset.panel);
    el.setPointerCapture(event.pointerId);
    report("down", event);
  });
  el.addEventListener("pointermove", (event) => panel !== null && report("move", event));
  el.addEventListener("lostpointercapture", () => {
    if (waiting) send(waiting);
    panel = null;
  });
  el.classList.toggle("pl-pointer", model.get("pointer"));

  if (model.get("pointer")) el.tabIndex = model.get("shortcuts").length ? 0 : -1;
  el.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!isPlain(event) || !model.get("shortcuts").includes(key)) return;
    event.preventDefault();
    if (!(busy && event.repeat)) send({ type: "key", key });
  });

  // Python reads what is typed over a slider's number: stock sliders cannot read their own "−",
  // and those with a list of values read nothing. The old number stays until a new one arrives.
  let untyped = null;
  const onReadout = (event) => {
    const readout = event.target;
    if (!readout.matches(".widget-readout")) return;
    if (event.type === "beforeinput") return void (untyped ??= readout.textContent);
    if (event.type === "keydown" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (untyped === null) return;
    const label = readout.closest(".widget-slider").firstChild.textContent;
    send({ type: "text", label, text: readout.textContent });
    [readout.textContent, untyped] = [untyped, null];
  };

  // Once the controls are on the page, give screen readers the names that stock widgets omit.
  const onShow = new ResizeObserver(() => {
    const root = el.closest(".pl-picture");
    if (!root) return;
    root.addEventListener("keydown", keepFromNotebook);
    for (const type of ["beforeinput", "keydown", "blur"]) root.addEventListener(type, onReadout, true);
    for (const slider of root.querySelectorAll(".widget-slider"))
      slider.querySelector("[role=slider]")?.setAttribute("aria-label", slider.firstChild.textContent);
    root.querySelectorAll(".widget-play button").forEach((button, i) => {
      button.title = ["Play or pause", "Stop", "Repeat"][i];
      button.setAttribute("aria-label", button.title);
    });
  });
  onShow.observe(el);

  // Notebook 7 takes its shortcuts before a key reaches us, unless its target has this attribute.
  const shield = (event) => {
    if (el.closest(".pl-picture")?.contains(event.target))
      event.target.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
  };
  window.addEventListener("keydown", shield, true);
  return () => {
    onShow.disconnect();
    window.removeEventListener("keydown", shield, true);
  };
}

export default { initialize, render };
