"""Slider to repaint in a real browser, beside `interact` with matplotlib; then kernel time."""

import random
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from perceptron_lab import datasets, train
from perceptron_lab.views import explore
from tests import jupyter

from .timing import ms, seconds, table

OURS = """
from perceptron_lab import datasets
from perceptron_lab.views import explore
X, y = datasets.iris()
explore.boundary(X, y)
"""
# The same picture as the explorer's; and, with `full` off, the least that anybody would draw.
THEIRS = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
@ipywidgets.interact(w1=(-4, 4, 1 / 32), w2=(-4, 4, 1 / 32), b=(-32, 32, 1 / 32))
def plot(w1=1.0, w2=-0.5, b=-4.125):
    figure, axes = plt.subplots(figsize=(4.5, 4.5))
    x1 = np.array([3, 8])
    x2, wrong = -(w1 * x1 + b) / w2, (X @ (w1, w2) + b > 0) != y
    for label, marker in enumerate("so"):
        axes.scatter(*X[y == label].T, marker=marker, label=f"class {label}")
    axes.plot(x1, x2, "k")
    axes.set_title(f"z = {w1}x₁ + {w2}x₂ + {b}")
    axes.set(xlim=(3, 8), ylim=(0.5, 5.5), xlabel="sepal length", ylabel="petal length")
    if full:
        axes.fill_between(x1, x2, 99, alpha=0.14)
        axes.fill_between(x1, x2, -99, alpha=0.14)
        axes.scatter(*X[wrong].T, s=120, facecolors="none", edgecolors="m", label="mistake")
        axes.arrow(5.5, x2.mean(), w1 / 2, w2 / 2, head_width=0.1)
        axes.set_aspect("equal")
        axes.grid(alpha=0.2)
        axes.legend(loc="lower right")
    plt.show()
"""
FLOOR = """
slider, text = ipywidgets.FloatSlider(min=-4, max=4, step=1 / 32), ipywidgets.HTML()
ipywidgets.dlink((slider, "value"), (text, "value"), "<p role=img>{}</p>".format)
ipywidgets.VBox([slider, text])
"""
CELLS = {
    "`explore.boundary`": OURS,
    "`interact`, the same picture": THEIRS.replace("if full", "if True"),
    "`interact`, points, line and title only": THEIRS.replace("if full", "if False"),
    "Jupyter's floor: a slider that changes one number": FLOOR,
}
# Notes the time at which each new picture in the cell has been decoded and reached a frame.
WATCH = """(cell) => {
  window.paints = [];
  const find = () => cell.querySelector("div[role=img], p[role=img], .jp-RenderedImage img");
  let last = find().outerHTML;
  window.observer?.disconnect();
  window.observer = new MutationObserver(async () => {
    const picture = find();
    if (!picture || picture.outerHTML === last) return;
    last = picture.outerHTML;
    await picture.decode?.().catch(() => {});
    requestAnimationFrame(() => setTimeout(() => paints.push(performance.now())));
  });
  observer.observe(cell, {childList: true, subtree: true});
  for (const type of ["keydown", "pointerup"])
    document.addEventListener(type, () => (window.touched = performance.now()), true);
}"""


def watch(lab: jupyter.Lab, index: int) -> Any:
    """Watch one cell's picture, and return the handle of its first slider."""
    cell = lab.page.locator(".jp-Cell-outputArea").nth(index)
    cell.evaluate("e => e.scrollIntoView({block: 'center'})")
    cell.evaluate(WATCH)
    (handle := cell.get_by_role("slider").first).focus()
    lab.page.wait_for_timeout(500)
    return handle


def delays(lab: jupyter.Lab, index: int) -> list[float]:
    watch(lab, index)
    times = []
    for step in range(32):
        lab.page.evaluate("paints = []")
        lab.page.keyboard.press("ArrowLeft" if step % 8 < 4 else "ArrowRight")
        time.sleep(0.2 + random.random() / 60)  # so that presses fall anywhere within a frame
        lab.page.wait_for_function("paints.length")
        times.append(lab.page.evaluate("paints[0] - touched") / 1000)
    return times


def drag(lab: jupyter.Lab, x: float, y: float) -> list[float]:
    """Frames a second during a drag, and how long the picture lags once it has ended."""
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.evaluate("paints = []")
    began = time.perf_counter()
    for step in range(90):
        lab.page.mouse.move(x + step, y)
    lab.page.mouse.up()
    duration = time.perf_counter() - began
    lab.page.wait_for_timeout(2000)
    frames, lag = lab.page.evaluate(
        "[paints.filter(t => t < touched).length, paints.at(-1) - touched]"
    )
    return [frames / duration, max(lag, 0) / 1000]


def browser_rows() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        cells = [nbformat.v4.new_code_cell(source) for source in CELLS.values()]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), Path(folder, "b.ipynb")
        )
        with jupyter.server(folder) as server, jupyter.browser() as browser:
            lab = jupyter.Lab(browser, server, "b.ipynb")
            lab.run_all()
            lab.page.wait_for_selector(".jp-RenderedImage img")
            # The cells take turns, and the first round only warms things up.
            rounds = [[delays(lab, index) for index in range(len(CELLS))] for _ in range(6)][1:]
            results = [
                [*np.percentile(times, [50, 95]), *drag(lab, *jupyter.centre(watch(lab, index)))]
                for index, times in enumerate(zip(*rounds, strict=True))
            ]
            picture = lab.picture("arrow w")
            picture.get_by_role("button", name="Reset").click()
            lab.page.wait_for_timeout(500)
            picture.evaluate(WATCH)
            rate, lag = drag(lab, *jupyter.centre(picture.locator("[data-role=foot]")))
    for name, (median, p95, frames, behind) in zip(CELLS, results, strict=True):
        yield [
            name,
            f"{ms(median)} / {ms(p95)}",
            f"{median / results[0][0]:.1f}x",
            f"{frames:.0f}",
            ms(behind),
        ]
    yield ["dragging in the picture", "", "", f"{rate:.0f}", ms(lag)]


def slowest_control(explorer: Any) -> float:
    """The median time of a frame, for whichever of the explorer's inputs has the worst."""
    times = []
    for control in explorer.controls.values():
        if hasattr(control, "max") and control.min < control.max:
            values = np.linspace(control.min, control.max, 12)
            values = list(dict.fromkeys(map(type(control.value), values))) * 2
        else:
            options = getattr(control, "options", [True, False])
            values = [o[1] if isinstance(o, tuple) else o for o in options] * 3
        times.append(np.median([seconds(partial(setattr, control, "value", v)) for v in values]))
        explorer.reset()
    if explorer.uses_pointer and len(explorer.data.X[0]) == 2:
        pixel = explorer.scene.panels[0].frame.to_pixels(explorer.data.X[0])
        events = [
            {"type": "move" if k else "down", "panel": 0, "pixel": pixel + k} for k in range(12)
        ]
        times.append(
            np.median(
                [seconds(partial(explorer._on_message, explorer.canvas, e, [])) for e in events]
            )
        )
    return max(times)


def kernel_rows() -> Iterator[list[str]]:
    for name in explore.__all__:
        make, d = getattr(explore, name), {"plane": 3, "pixels": 64}.get(name, 2)
        sets = [
            datasets.noisy(500 if name == "loss" else 2000, d, noise, margin=0.02)
            for noise in (0, 0.1)
        ]
        small = [make(), make(datasets.iris())] if d == 2 and name != "gates" else [make()]
        large = [] if name == "gates" else [make(data) for data in sets]
        long = (
            [make([[100, 1], [101, 1]], [0, 1], max_epochs=10_000)]
            if name in ("training", "proof")
            else []
        )
        assert all(explorer.run.n_updates > 10_000 for explorer in long)
        yield [
            f"`{name}`",
            *(
                ms(max(map(slowest_control, group))) if group else ""
                for group in (small, large, long)
            ),
        ]


if __name__ == "__main__":
    table(
        ["", "median / p95, ms", "times ours", "frames a second in a drag", "lag after it, ms"],
        browser_rows(),
    )
    train(*datasets.noisy(100_000), max_epochs=50)  # big enough to load numba
    table(
        ["Kernel ms a frame", "lesson size", "2,000 points", "over 10,000 updates"], kernel_rows()
    )
