import _thread
import threading
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from sklearn import linear_model

from perceptron_lab import Perceptron, datasets, learning, model, separability, train
from perceptron_lab._numerics import engine, epochs
from perceptron_lab._numerics.inputs import ORDERS

TIES = ("negative", "positive", "mistake")
AND, OR, XOR = map(datasets.gate, ("AND", "OR", "XOR"))
LIFTED_XOR = np.column_stack([XOR.X, XOR.X.prod(axis=1)]), XOR.y
HAGAN = [[2, 2], [1, -2], [-2, 2], [-1, 1]], [0, 1, 0, 1]


@pytest.fixture(autouse=True, params=["python", "numba"])
def each_engine(request, monkeypatch):
    if request.param == "numba":
        pytest.importorskip("numba")
        assert engine.compiled(engine.Rule(model.net_input, learning.error_at, learning.update))
        monkeypatch.setattr(engine.Engine, "numpy_seconds", np.inf)
    else:
        monkeypatch.setattr(engine, "compiled", lambda rule: None)


@pytest.mark.parametrize(
    "data, results",
    [
        (AND, [(10, [2, 1, -2]), (11, [2, 1, -3]), (18, [3, 2, -4])]),
        (OR, [(4, [1, 1, 0]), (5, [1, 1, -1]), (9, [2, 2, -1])]),
        (HAGAN, [(2, [0, -1, 2]), (3, [-2, -3, 1]), (14, [-1, -4, 4])]),
    ],
)
def test_reference_runs(data, results):
    runs = [train(*data, tie=tie) for tie in TIES]
    assert [(run.n_updates, run.model.vector.tolist()) for run in runs] == results
    assert {run.outcome for run in runs} == {"converged"}


def test_xor_cycles_until_it_is_lifted():
    runs = [train(*XOR, tie=tie) for tie in TIES]
    assert [run.updates_per_epoch for run in runs] == [[2, 3, 4], [3, 3, 4], [4]]
    for run in runs:
        assert run.outcome == "cycling" and len(run.cycle) == 4
        assert run.steps[run.cycle[0]].before == run.model
    assert [train(*LIFTED_XOR, tie=tie).n_updates for tie in TIES] == [16, 17, 29]


def test_cycling_is_never_claimed_without_a_proof():
    assert train(*XOR, max_epochs=2).outcome == "out_of_budget"
    assert train([[1000], [1001]], [0, 1]).outcome == "out_of_budget"
    for order in ("shuffled", "random_mistake"):
        run = train(*XOR, order=order, seed=0, max_epochs=50)
        assert (run.outcome, run.n_epochs, run.cycle) == ("out_of_budget", 50, None)


def test_hagan_without_bias():
    X, y = [[1, 2], [-1, 2], [0, -1]], [1, 0, 0]
    run = train(X, y, start=Perceptron([1, -0.8]), tie="positive", fit_bias=False)
    expected = [[2, 1.2, 0], [3, -0.8, 0], [3, 0.2, 0]]
    assert np.allclose([step.after.vector for step in run.steps], expected)


def test_raschka_on_iris():
    start = Perceptron(np.random.RandomState(1).normal(0, 0.01, 2))
    run = train(*datasets.iris(), learning_rate=0.1, start=start, tie="positive")
    assert run.updates_per_epoch == [2, 2, 3, 2, 1, 0]
    assert run.model.vector == pytest.approx([-0.35375655, 0.91388244, -0.2])


@pytest.mark.parametrize("n, updates, disagreement", [(10, 5, 0.109), (100, 59, 0.0135)])
def test_learning_from_data_experiment(n, updates, disagreement):
    rng = np.random.default_rng(n)
    counts, errors = [], []
    for seed in range(400):
        p, q = rng.uniform(-1, 1, (2, 2))
        normal = np.array([q[1] - p[1], p[0] - q[0]])
        X, fresh = rng.uniform(-1, 1, (n, 2)), rng.uniform(-1, 1, (2000, 2))
        run = train(X, (X - p) @ normal > 0, tie="mistake", order="random_mistake", seed=seed)
        counts.append(run.n_updates)
        errors.append(1 - run.model.accuracy(fresh, (fresh - p) @ normal > 0))
    assert np.median(counts) == pytest.approx(updates, rel=0.25)
    assert np.mean(errors) == pytest.approx(disagreement, rel=0.15)


def test_random_mistakes_are_chosen_evenly():
    X, y = [[1], [-1], [2], [3]], [1, 0, 1, 1]
    firsts = [train(X, y, order="random_mistake", seed=s).steps[0].index for s in range(600)]
    assert np.bincount(firsts) == pytest.approx([200, 0, 200, 200], abs=40)


def test_the_traps():
    assert train(*AND, tie="mistake", learning_rate=0.1).n_updates == 8
    assert 390 < train(*AND, start=Perceptron([-1, -1], 1), learning_rate=0.01).n_updates < 410
    assert train([[9], [11]], [0, 1], tie="mistake").n_updates == 202
    assert train([[-1], [1]], [0, 1], tie="mistake").n_updates == 2


@pytest.mark.parametrize("m", range(1, 7))
def test_tight_and_exponential_cases(m):
    options = {"tie": "mistake", "fit_bias": False, "max_epochs": 5000}
    assert train(np.eye(m), [1] * m, **options).n_updates == m
    run = train(*datasets.exponential(m), **options)
    assert run.n_updates == (4**m - 1) // 3
    assert run.model.weights.tolist() == [2**i for i in range(m)]


@pytest.mark.parametrize("d", [1, 2, 5, 20, 70])
@pytest.mark.parametrize("decimals", [1, 15])
def test_equals_scikit_learn_bit_for_bit(d, decimals):
    X, y = datasets.noisy(200, d, seed=d)
    X = X.round(decimals)
    run = train(X, y, learning_rate=0.3, tie="mistake", max_epochs=20)
    other = linear_model.Perceptron(shuffle=False, tol=None, max_iter=run.n_epochs, eta0=0.3)
    other.fit(X, y)
    assert run.model == Perceptron(other.coef_[0], other.intercept_[0], "mistake")


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("tie", TIES)
def test_converged_means_every_prediction_is_right_on_decimal_data(tie, order):
    rng = np.random.default_rng(1)
    for seed in range(60):
        d = rng.choice([2, 3, 17, 50])
        whole = rng.integers(-3, 4, (12, d))
        X, y = whole / 10, whole @ rng.integers(-2, 3, d) > 0
        run = train(X, y, 0.1, tie=tie, order=order, seed=seed, max_epochs=10_000)
        assert run.outcome == "converged" and run.model.accuracy(X, y) == 1
        assert 0 not in run.updates_per_epoch[:-1]


def test_mistake_bounds_hold():
    rng = np.random.default_rng(2)
    for seed in range(60):
        d = rng.integers(1, 8)
        X, y = datasets.separable(30, d, rng.uniform(0.03, 0.5), seed)
        X += rng.normal(size=d)
        verdict, start = separability(X, y), Perceptron(rng.normal(size=d), rng.normal())
        options = {"tie": TIES[seed % 3], "order": ORDERS[seed // 20], "seed": seed}
        assert train(X, y, **options).n_updates <= verdict.bound
        extra = 2 * np.linalg.norm(start.vector) / (0.01 * verdict.margin)
        assert train(X, y, 0.01, start, **options).n_updates <= verdict.bound + extra


def by_hand(X, y, n_epochs):
    """(w..., b) after every visit, and the mistakes, in exact arithmetic."""
    v, states, mistakes = np.array([Fraction(0)] * (X.shape[1] + 1)), [], []
    for epoch in range(1, n_epochs + 1):
        for i, x in enumerate(np.column_stack([X, np.ones(len(X))]).astype(int).tolist()):
            if error := int(y[i]) - int(v @ x > 0):
                v = v + Fraction(error, 2) * np.array(x, dtype=object)
                mistakes.append((epoch, i, v.tolist()))
            states.append(v)
    return np.array(states, dtype=float), mistakes


@pytest.mark.parametrize("d", [2, 300])
def test_steps_pocket_and_average_match_a_run_done_by_hand(d):
    rng = np.random.default_rng(d)
    X, y = np.tile(rng.integers(-4, 5, (25, d)), (2, 1)), rng.integers(0, 2, 50)
    run = train(X, y, 0.5, max_epochs=20)
    states, mistakes = by_hand(X, y, run.n_epochs)
    assert [(s.epoch, s.index, s.after.vector.tolist()) for s in run.steps] == mistakes
    assert run.steps[-1].after == run.model and run.steps[3:5][0].before == run.steps[2].after
    assert run.path()[1:].tolist() == [state for _, _, state in mistakes]
    assert run.averaged().vector == pytest.approx(states.mean(axis=0))
    models = [run.start, *(step.after for step in run.steps)]
    assert run.pocket() == max(models, key=lambda model: model.accuracy(X, y))


@pytest.mark.parametrize("tie", TIES)
def test_the_pocket_is_the_earliest_best_at_any_scale(tie):
    rng = np.random.default_rng(4)
    for seed in range(24):
        n, d = rng.choice([9, 70, 700]), rng.choice([1, 2, 5, 300 if seed < 4 else 3])
        X, y = datasets.noisy(n, d, 0.2, seed=seed)
        X = [X, (3 * X).round() / 10, X * 10.0 ** rng.integers(-40, 40, d), X + 1e6][seed % 4]
        run = train(X, y, tie=tie, max_epochs=5)
        models = [run.start, *(step.after for step in run.steps)]
        assert run.pocket() == max(models, key=lambda model: model.accuracy(X, y))


def test_a_run_without_updates():
    run = train(*AND, start=Perceptron([1, 1], -1.5))
    assert (list(run.steps), run.pocket(), run.averaged()) == ([], run.start, run.start)


def test_changing_the_data_later_does_not_rewrite_history():
    X, y = datasets.gate("OR")
    run = train(X, y)
    X *= 7
    assert run.steps[0].after == Perceptron([0, 1], 1)
    X, y = datasets.noisy(3000, 100)
    run = train(X, y, max_epochs=1)
    X *= 7
    with pytest.raises(ValueError, match="changed since training"):
        run.steps[0]


def test_memory_does_not_grow_as_updates_times_features():
    X, y = datasets.noisy(50, 1000)
    X, y = np.vstack([X, X]), np.append(y, 1 - y)
    train(X, y, max_epochs=1)
    tracemalloc.start()
    run = train(X, y, max_epochs=200, order="shuffled", seed=0)
    assert run.steps[-1].after == run.model
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < run.n_updates * 1000 * 8 / 8


def test_a_long_run_shows_progress_and_can_be_interrupted(monkeypatch, capsys):
    data = datasets.noisy(20_000, 5)
    train(*data, max_epochs=1)
    monkeypatch.setattr(epochs, "QUIET_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.7, _thread.interrupt_main).start()
        train(*data, max_epochs=10**9)
    assert "training" in "".join(capsys.readouterr())


def test_seeds_repeat_and_random_starts_are_small():
    first, second = (train(*AND, start="random", order="shuffled", seed=5) for _ in range(2))
    assert first.model == second.model and 0 < np.abs(first.start.vector).max() < 0.05


@pytest.mark.parametrize(
    "options, message",
    [
        ({"learning_rate": 0}, "above 0"),
        ({"learning_rate": -1}, "above 0"),
        ({"learning_rate": np.nan}, "learning_rate is NaN"),
        ({"max_epochs": 0}, "1 or more"),
        ({"max_epochs": 2.5}, "whole number"),
        ({"tie": "zero"}, "'negative', 'positive', 'mistake'"),
        ({"order": "random"}, "'random_mistake'"),
        ({"start": [1, 1]}, "Perceptron"),
        ({"start": Perceptron([1])}, "1 weights but X has 2"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        train(*AND, **options)


@pytest.mark.parametrize("tie", ["negative", "positive", "mistake"])
def test_the_table_has_every_visit(tie):
    X, y = datasets.gate("AND")
    v, rows, run = np.zeros(3), [], train(X, y, tie=tie)
    for epoch in range(1, run.n_epochs + 1):
        for x, label in zip(X, y, strict=True):
            z = v @ [*x, 1]
            if (z >= 0 if tie == "positive" else z > 0) != label or (tie, z) == ("mistake", 0):
                v = v + (2 * label - 1) * np.append(x, 1)
            rows.append((epoch, z, v.tolist()))
    assert [(visit.epoch, visit.z, visit.after.vector.tolist()) for visit in run.table()] == rows
    assert repr(run.table()).count("add") + repr(run.table()).count("subtract") == run.n_updates
    with pytest.raises(ValueError, match="random order"):
        train(X, y, order="shuffled").table()
