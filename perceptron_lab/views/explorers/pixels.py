"""Training on small square images, with the weights shown as one more image."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ... import datasets
from ...datasets import Dataset
from ...learning import train
from ...model import Perceptron
from ..charts import image_panel
from ..notation import number
from ..planar import score
from ..scene import Scene
from .base import Explorer, as_dataset
from .controls import Player
from .training import ending


class Pixels(Explorer):
    """Play a run on images: each update adds the offending image to w, or takes it away."""

    def __init__(
        self, data: Any = None, y: Any = None, *, update: int | None = None, **options: Any
    ) -> None:
        self._data = datasets.digits() if data is None else as_dataset(data, y)
        n_features = self._data.X.shape[1]
        if math.isqrt(n_features) ** 2 != n_features:
            raise ValueError(f"{n_features} features do not make a square image, as 64 would.")
        self.run = train(self._data.X, self._data.y, **{"max_epochs": 200, **options})
        self._steps = self.run.steps
        self.player = Player(self.run.n_updates, self.run.n_updates if update is None else update)
        super().__init__(self.player.row)
        self.links.append(self.player.link)

    @property
    def model(self) -> Perceptron:
        k = self.player.slider.value
        return self._steps[k - 1].after if k else self.run.start

    @property
    def data(self) -> Dataset:
        return replace(self._data)

    def restore(self) -> None:
        self.player.play.playing = False

    def draw(self) -> Scene:
        k, model, names = self.player.slider.value, self.model, self._data.class_names
        x, title, note = np.zeros_like(model.weights), "No mistake yet", "Press Next for an update."
        if k:
            step = self._steps[k - 1]
            x, title = step.x, f"A misread {names[step.y]}"
            verb = "added to" if step.y else "taken from"
            note = f"Update {k:,}: z was {number(step.z)} for this image, so it is {verb} w."
        weights = image_panel("The weights", model.weights, signed=True, side=230)
        weights.key = [("area", ("zero", "one")[c], f"votes for {names[c]}") for c in (0, 1)]
        notes = [note, score(model, self._data, geometric=False), ending(self.run)]
        alt = "An image that was misread, and the weights as an image"
        return Scene(alt, [image_panel(title, x, side=230), weights], notes)
