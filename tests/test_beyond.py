"""Lesson 7's mathematics, against other routes to the same answers."""

import re

import nbformat
import numpy as np
import pytest

from perceptron_lab import Perceptron, beyond, datasets, train
from perceptron_lab.course.catalogue import lesson_files
from perceptron_lab.exercises.lessons.three_more_views import why_three_sets
from perceptron_lab.views import draw, explore


@pytest.mark.parametrize("seed", range(5))
def test_a_kernel_run_is_an_ordinary_run_on_features(seed):
    X, y = datasets.noisy(25, noise=0.2, seed=seed)
    model = beyond.KernelPerceptron(X, y, 0.3, max_epochs=4)
    K = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / (2 * 0.3**2))
    run = train(features := np.linalg.cholesky(K), y, max_epochs=4)
    assert model.counts.tolist() == np.bincount(run.indices, minlength=25).tolist()
    assert model.predict(X).tolist() == run.model.predict(features).tolist()


def test_the_model_answer_quotes_the_lessons_experiment():
    cell = next(c for c in nbformat.read(lesson_files()[6], 4).cells if c.id == "experiment-2")
    exec(cell.source, names := {"beyond": beyond, "datasets": datasets, "draw": draw})
    scores = []
    for width in (0.1, 0.3, 1):
        model = beyond.KernelPerceptron(*names["training"], width)
        scores += [model.accuracy(*names[part]) for part in ("training", "validation")]
    scores.append(model.accuracy(*names["test"]))
    assert re.findall(r"\d+%", why_three_sets.answer)[:7] == [f"{s:.0%}" for s in scores]


def test_two_classes_are_the_ordinary_rule():
    X, y = datasets.digits()
    W, b = beyond.train_many(X, y, epochs=2)
    assert Perceptron(W[1] - W[0], b[1] - b[0]) == train(X, y, 2, max_epochs=2).model


def test_all_the_digits():
    from sklearn.datasets import load_digits

    assert all(map(np.array_equal, datasets.all_digits(), load_digits(return_X_y=True)))
    with pytest.raises(ValueError, match="0, 1, 2"):
        beyond.train_many([[1], [2]], [-1, 1])


@pytest.mark.parametrize("kind", ["perceptron", "hinge", "logistic"])
def test_the_explorers_slopes_and_contours(kind):
    explorer = explore.loss()
    explorer.controls["loss"].value = kind
    v, steps = explorer.model.vector, 1e-6 * np.eye(3)
    assert (explorer.loss(v + steps) - explorer.loss(v - steps)) / 2e-6 == pytest.approx(
        explorer.gradient, abs=1e-5
    )
    for contour in explorer.scene.marks("contour")[2:]:
        inside = [[*w, v[2]] for w in contour.points if np.abs(w).max() < 4] or [v]
        assert np.ptp(explorer.loss(np.array(inside))) < 0.3
