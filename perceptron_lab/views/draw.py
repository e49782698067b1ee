"""Still figures for the lessons."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..model import Perceptron
from ..runs import Run
from . import anatomy, charts, planar
from .explorers.base import as_dataset
from .explorers.training import ending
from .notation import equation
from .picture import Picture
from .scene import CLASS_COLOURS, Area, Panel, Scene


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


def regions(predictors: Mapping[str, Callable[[Any], Any]], data: Any, y: Any = None) -> Picture:
    """Where each named function of a table of points gives 0 and 1, for data with two features."""
    data = as_dataset(data, y, 2)
    frame, panels, notes, n = planar.data_window(data), [], [], 96
    x1, x2 = (np.linspace(*limits, n + 1) for limits in (frame.x, frame.y))
    middles = np.stack(np.meshgrid(x1[1:] + x1[:-1], x2[1:] + x2[:-1]), -1).reshape(-1, 2) / 2
    for name, predict in predictors.items():
        outputs, areas = np.reshape(predict(middles), (n, n)), []
        for label, colour in enumerate(CLASS_COLOURS):
            # One outline for all the runs of cells in all the rows, each reached from a corner.
            ends = np.argwhere(np.diff(outputs == label, prepend=False, append=False)).reshape(
                -1, 4
            )
            boxes = [planar.rectangle(x1[a], x1[b], x2[row], x2[row + 1]) for row, a, _, b in ends]
            outline = [point for box in boxes for point in (frame.low, *box, box[0])]
            areas.append(Area(f"region {label}", outline, colour, 0.14))
        wrong = predict(data.X) != data.y
        marks = [*areas, *planar.point_marks(data.X, data.y, wrong)]
        panels.append(Panel(name, frame, marks, planar.class_key(data)))
        notes.append(f"{name}: {np.sum(~wrong):,} of {len(wrong):,} points right.")
    return Picture(Scene(f"The regions of each class: {'; '.join(predictors)}", panels, notes))


def confusion(table: Any) -> Picture:
    """A square table of counts, with a row for each true class and a column for each guess."""
    panel = charts.confusion_panel(np.asarray(table))
    return Picture(Scene("A table of how often each class was taken for each", [panel]))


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
