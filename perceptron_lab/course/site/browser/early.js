// JupyterLite makes its kernel's worker only once the notebook is on screen. This makes it first, so
// that Python and the page load side by side, and hands it over when the kernel asks for one.
if (!crossOriginIsolated) { // where the kernel has another kind of worker
  const Ordinary = Worker;
  const early = new Ordinary("../worker.js", { type: "module" });
  window.Worker = function (url, options) {
    if (!String(url).includes("/comlink.worker.")) return new Ordinary(url, options);
    window.Worker = Ordinary;
    return early;
  };
}
