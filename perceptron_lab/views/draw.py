"""Still figures for the lessons."""

from collections.abc import Mapping
from typing import Any

from ..model import Perceptron
from ..runs import Run
from . import anatomy, charts, planar
from .explorers.base import as_dataset
from .explorers.training import ending
from .notation import equation
from .picture import Picture
from .scene import Panel, Scene


def nerve_cell() -> Picture:
    """A nerve cell, labelled with the parts of the perceptron."""
    return Picture(anatomy.nerve_cell())


def boundaries(models: Perceptron | Mapping[str, Perceptron], data: Any, y: Any = None) -> Picture:
    """A perceptron's boundary on data with two features; or one panel for each named model."""
    data = as_dataset(data, y, 2)
    named = {equation(models): models} if isinstance(models, Perceptron) else models
    frame, panels, notes = planar.data_window(data), [], []
    for name, model in named.items():
        panels.append(
            Panel(name, frame, planar.classified(model, data, frame), planar.class_key(data))
        )
        note = " ".join([planar.score(model, data), *planar.remarks(model, frame)])
        notes.append(f"{name}: {note}" if len(named) > 1 else note)
    return Picture(Scene(f"Boundaries on {data.name}: {'; '.join(named)}", panels, notes))


def updates(run: Run) -> Picture:
    """The number of updates in each epoch of a run."""
    epochs = range(1, run.n_epochs + 1)
    panel = charts.bars_panel(
        "Updates per epoch", epochs, run.updates_per_epoch, "epoch", "updates"
    )
    return Picture(Scene("A bar for the number of updates in each epoch", [panel], [ending(run)]))


def curves(
    title: str, x: Any, series: Mapping[str, Any], x_label: str, y_label: str, log: str = ""
) -> Picture:
    """A line for each named series of values. `log` is "x", "y" or "xy" for logarithmic axes."""
    panel = charts.curves_panel(title, x, series, x_label, y_label, ("x" in log, "y" in log))
    return Picture(Scene(f"{title}: {', '.join(series)} against {x_label}", [panel]))


def images(data: Any, y: Any = None, count: int = 8) -> Picture:
    """The first few points of a data set, each as a square image."""
    data = as_dataset(data, y)
    names = [data.class_names[label] for label in data.y[:count]]
    panel = charts.gallery_panel("Images and their labels", data.X[:count], names)
    return Picture(Scene(f"The first {len(names)} images of {data.name}, with labels", [panel]))
