import itertools
import re
from collections import Counter
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest

from perceptron_lab import Perceptron, datasets, geometry, train
from perceptron_lab.datasets import Dataset
from perceptron_lab.views import draw, explore
from perceptron_lab.views.scene import PALETTE, Dots

AND, XOR = datasets.gate("AND"), datasets.gate("XOR")
TAKES_DATA = [name for name in explore.__all__ if name not in ("gates", "pixels")]


def point(explorer, kind, at, panel=0):
    pixel = explorer.scene.panels[panel].frame.to_pixels(at).tolist()
    explorer.canvas._handle_custom_msg({"type": kind, "panel": panel, "pixel": pixel}, [])


def type_keys(explorer, *keys):
    for key in keys:
        explorer._on_message(explorer.canvas, {"type": "key", "key": key}, [])


def set_controls(explorer, values):
    for name, value in values.items():
        explorer.controls[name].value = value


def points(explorer, role):
    return np.vstack([np.reshape(mark.points, (-1, 2)) for mark in explorer.scene.marks(role)])


def notes(explorer):
    return " ".join(explorer.scene.notes)


def assert_sound(explorer):
    page = ElementTree.fromstring(f"<div>{explorer.canvas.markup}</div>")
    assert not re.search(r"\bnan\b|\binf\b", explorer.canvas.markup)
    assert page.find(".//svg") is not None and explorer.scene.notes and explorer.scene.alt


def settings(control):
    if isinstance(control, ipywidgets.SelectionSlider):
        return [value for _, value in control.options]
    if hasattr(control, "options"):
        return control.options
    return [control.min, control.max, 0] if hasattr(control, "min") else [True, False]


def sweep(explorer):
    first = explorer.canvas.markup
    for control in explorer.controls.values():
        for value in settings(control):
            control.value = value
            assert_sound(explorer)
    rng = np.random.default_rng(0)
    for _ in range(15):
        for control in rng.permutation(list(explorer.controls.values()))[:3]:
            control.value = settings(control)[rng.integers(len(settings(control)))]
        assert_sound(explorer)
    explorer.reset()
    assert explorer.canvas.markup == first


@pytest.mark.parametrize("name", explore.__all__)
def test_every_control_to_its_ends_through_zero_and_back(name):
    sweep(getattr(explore, name)())


@pytest.mark.parametrize("name", TAKES_DATA)
@pytest.mark.parametrize(
    "kind", ["none", "one point", "one class", "same place", "scales", "noisy"]
)
def test_awkward_data(name, kind):
    d = 3 if name == "plane" else 2
    X, y = datasets.noisy(30, d)
    explorer = getattr(explore, name)(
        *{
            "none": ([], []),
            "one point": (X[:1], y[:1]),
            "one class": (X, 0 * y),
            "same place": (0 * X[:2], [0, 1]),
            "scales": (X * np.resize([1e6, 1e-4], d) + 2000, X[:, 0] > 0),
            "noisy": (pd.DataFrame(X), y),
        }[kind]
    )
    assert kind != "none" or "no points" in notes(explorer)
    sweep(explorer)
    assert explorer.data.X.shape[1] == d + (name == "lift")


@pytest.mark.parametrize("d", [1, 5])
def test_proof_and_hulls_take_any_dimension(d):
    data = datasets.separable(20, d)
    sweep(explore.proof(data))
    explorer = explore.hulls(data)
    sweep(explorer)
    (x0, y0), (x1, y1) = points(explorer, "boundary")
    sides = [(points(explorer, f"class {c}") - (x0, y0)) @ (y1 - y0, x0 - x1) for c in (0, 1)]
    assert np.all(np.outer(*sides) < 0)
    with pytest.raises(ValueError, match=f"needs 2 features, but the data has {d}"):
        explore.boundary(data)


def test_neuron_follows_its_sliders():
    explorer = explore.neuron("AND")
    set_controls(explorer, {"w₁": 1, "w₂": 1, "b": -1.5})
    texts = lambda role: [mark.text for mark in explorer.scene.marks(role)]  # noqa: E731
    assert (texts("sum"), texts("output"), texts("match")) == (["0.5"], ["1"], list("✓✓✓✓"))
    set_controls(explorer, {"target": "OR"})
    point(explorer, "down", (100, 185), panel=1)
    assert (texts("sum"), texts("output"), texts("match")) == (["−1.5"], ["0"], list("✓✗✗✓"))
    assert explorer.model == Perceptron([1, 1], -1.5) and explorer.data.y.tolist() == [0, 1, 1, 1]


def test_the_boundary_picture_agrees_with_the_model():
    rng, data = np.random.default_rng(0), datasets.noisy(20)
    for _ in range(25):
        model = Perceptron(rng.normal(size=2), rng.normal(0, 0.1))
        explorer = explore.boundary(data, model=model)
        ends, (arrow,) = points(explorer, "boundary"), explorer.scene.marks("normal")
        assert model.net_input([*ends, arrow.tail]) == pytest.approx(0, abs=1e-12)
        assert geometry.angle(arrow.tip - arrow.tail, model.weights) == pytest.approx(0, abs=1e-6)
        assert [model.predict(points(explorer, f"region {c}").mean(0)) for c in (0, 1)] == [0, 1]
        wrong = data.X[(data.X @ model.weights + model.bias > 0) != data.y]
        assert np.array_equal(points(explorer, "mistakes"), wrong)


def test_margin_band_reaches_the_nearest_points():
    explorer = explore.boundary(AND, model=Perceptron([2, 2], -3))
    assert np.abs(explorer.model.net_input(points(explorer, "margin"))).max() == pytest.approx(1)
    assert "Margin 0.354" in notes(explorer)


@pytest.mark.parametrize(
    "model, reason",
    [
        (Perceptron([0, 0], 1), "no boundary, and every output is 1"),
        (Perceptron([2, 0], -1), "vertical line x₁ = 0.5"),
        (Perceptron([1, 1], -8), "outside this view. Everything in sight has output 0"),
    ],
)
def test_odd_boundaries_say_why(model, reason):
    assert reason in notes(explore.boundary(model=model))


def test_dragging_the_arrow_moves_the_sliders():
    explorer = explore.boundary(model=Perceptron([2, 0], -1))
    point(explorer, "down", explorer.scene.marks("normal")[0].tip)
    point(explorer, "move", (0.5, 0.5 + 0.45))
    assert [explorer.controls[name].value for name in ("w₁", "w₂", "b")] == [0, 2, -1]
    point(explorer, "down", (0.5, 0.5))
    point(explorer, "move", (0.5, 1.25))
    assert explorer.model == Perceptron([0, 2], -2.5)


def test_editing_points_by_pointer_and_by_keyboard():
    X, y = datasets.gate("AND")
    explorer, other = explore.boundary(X, y), explore.boundary(X, y)
    untouched = other.canvas.markup
    point(explorer, "down", (1, 1))
    point(explorer, "move", (1.2, 9))
    for tool, at in [("Add 1", (0.3, 0.7)), ("Relabel", (0, 0)), ("Remove", (0, 1))]:
        explorer.tool.value = tool
        point(explorer, "down", at)
    assert explorer.data.X.tolist() == [[0, 0], [1, 0], [1.2, 1.5], [0.3, 0.7]]
    assert explorer.data.y.tolist() == [1, 0, 1, 1]
    type_keys(explorer, "n", "n", "ArrowUp", "r", "0", "p", "Delete")
    assert explorer.data.X.tolist() == [[0, 0], [1, 0.05], [1.2, 1.5], [0.5, 0.5]]
    assert explorer.data.y.tolist() == [1, 1, 1, 0]
    type_keys(explorer, *["n", "Delete"] * 5)
    assert "no points" in notes(explorer)
    assert np.array_equal(X, AND.X) and other.canvas.markup == untouched
    explorer.reset()
    assert explorer.canvas.markup == untouched


def test_training_shows_each_update_as_a_sum_of_vectors():
    explorer = explore.training(AND, learning_rate=0.5)
    for step in train(*AND, learning_rate=0.5).steps:
        (change,) = explorer.scene.marks("change")
        assert np.array_equal(change.tail, step.before.weights)
        assert np.array_equal(change.tip - change.tail, (step.y - 0.5) * step.x)
        assert explorer.model == step.after and np.array_equal(
            points(explorer, "offender")[0], step.x
        )
        explorer.player.step(1)
    assert "w ← (1, 1) − 0.5·(0, 1) = (1, 0.5)" in notes(explorer)
    set_controls(explorer, {"start w₁": 1, "start w₂": 1, "start b": -1.5})
    assert explorer.run.n_updates == explorer.player.slider.max == 0


def test_the_solution_cone_holds_exactly_the_weights_that_separate():
    data = datasets.separable(60, margin=0.2, seed=1)
    explorer = explore.training(data, fit_bias=False)
    cone = np.unique(points(explorer, "solutions").round(13) + 0.0, axis=0)
    products = geometry.signed_points(*data, fit_bias=False) @ cone.T
    assert products.min() > -1e-12 and np.sum(products.min(axis=0) < 1e-12) == 3  # apex, two rays


def test_a_cycle_is_replayed():
    explorer, longer = explore.training(XOR), []
    model = Perceptron([0, 0])
    for _ in range(5):
        run = train(*XOR, start=model, max_epochs=1)
        model, longer = run.model, longer + [step.after for step in run.steps]
    for k in range(1, explorer.player.slider.max + 1):
        explorer.player.slider.value = k
        assert explorer.model == longer[k - 1]
    assert k == 17 and "repeat for ever" in notes(explorer)


def test_the_proof_and_what_breaks_it():
    explorer = explore.proof(AND)
    assert explorer.scene.marks("bound")[0].points[0] == pytest.approx((51, 51 / 17**0.5))
    k, along = points(explorer, "progress").T
    assert along[-1] == pytest.approx(np.dot([2, 1, -2], [2, 2, -3]) / 17**0.5) and k[-1] == 10
    assert "✗" not in notes(explorer)
    for change in ({"gap ×": 0.25}, {"shift": 2}):
        set_controls(explorer, change)
        assert explorer.verdict.bound > 200 and "✗" not in notes(explorer)
        explorer.reset()
    set_controls(explorer, {"start b": 20})
    assert "✗ The start is not zero" in notes(explorer) and "fails at k = 0" in notes(explorer)
    explorer.reset()
    point(explorer, "down", (0, 0))
    assert "✗ Not separable" in notes(explorer) and "✗ kγ ≤ w·w* fails" in notes(explorer)
    assert "R√k fails" not in notes(explorer)


def test_gates_and_hulls():
    explorer = explore.gates()
    point(explorer, "down", (2.5, 2.5))
    assert explorer.gate.value == "XOR" and explorer.model is None
    assert points(explorer, "witness")[0] == pytest.approx([0.5, 0.5])
    assert explorer.scene.panels[0].title.startswith("14 of")
    explorer = explore.hulls(XOR)
    point(explorer, "down", (1, 1))
    point(explorer, "move", (0.3, 0.3))
    assert explorer.model.accuracy(*explorer.data) == 1 and not explorer.scene.marks("witness")


def test_lift_plane_and_network():
    lift = explore.lift(model=Perceptron([1, 1, -3], -0.5))
    assert "4 of 4" in notes(lift) and lift.data.X[3].tolist() == [1, 1, 1]
    x1, x2 = points(lift, "curve").T
    assert x1 + x2 - 3 * x1 * x2 == pytest.approx(0.5)
    before = points(lift, "plane")
    point(lift, "down", (0, 0))
    point(lift, "move", (0.5, 0))
    assert lift.turn.value != 25 and not np.array_equal(before, points(lift, "plane"))
    set_controls(lift, {"lift": 0})
    assert "3 of 4" in notes(lift)
    network = explore.network()
    set_controls(network, {"ŷ: w₂": -1})
    assert network.predict(XOR.X).tolist() == [0, 1, 1, 0] and "4 of 4" in notes(network)
    assert points(network, "hidden 1").tolist() == [[1, 0]]


def test_a_printed_separator_really_separates():
    X, y = np.array([[51.501, -0.12], [51.504, -0.12], [51.502, -0.13]]), [0, 1, 0]
    text = re.search(r"z = (.*) separates", notes(explore.hulls(X, y)))[1]
    formula = text.replace("−", "-").replace("·x₁", "*X[:, 0]").replace("·x₂", "*X[:, 1]")
    assert (eval(formula, {"X": X}) > 0).tolist() == y


def test_undecided_is_not_called_inseparable():
    data = [[1.0, 0], [np.nextafter(1.0, 2), 0]], [0, 1]
    for explorer in (explore.proof(*data), explore.hulls(*data)):
        assert "rounding error" in notes(explorer) and "Not separable" not in notes(explorer)


def test_names_stay_text():
    name = "<script>$\\frac$&"
    explorer = explore.boundary(Dataset(AND.X, AND.y, [name, "b"], [name, "b"]))
    assert_sound(explorer)
    assert "<script" not in explorer.canvas.markup
    assert explorer._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")


def pointer(explorer, *pixels):
    """Press at the first pixel, and move through the rest."""
    for i, pixel in enumerate(pixels):
        message = {"type": "move" if i else "down", "panel": 0, "pixel": list(pixel)}
        explorer._on_message(explorer.canvas, message, [])


def pixel_of(explorer, at):
    return explorer.scene.panels[0].frame.to_pixels(at)


@pytest.mark.parametrize(
    "label, text, value",
    [
        ("η", "0.5", 0.5),
        ("η", " .3 ", 0.25),
        ("η", "1e300", 4),
        ("η", "−1", 1 / 64),
        ("start b", "−2", -2),
        ("start b", "-1.3", -1.25),
        ("start b", "1e308", 8),
        ("update", "2.9", 3),
        *[("η", text, 1) for text in ("", "half", "nan", "inf")],
    ],
)
def test_typing_a_value(label, text, value):
    explorer = explore.training()
    explorer._on_message(explorer.canvas, {"type": "text", "label": label, "text": text}, [])
    assert explorer.controls[label].value == value


def test_the_arrow_is_grabbed_before_the_points_beneath_it():
    iris = datasets.iris()
    explorer = explore.boundary(iris)
    for role in ("tip", "foot"):
        explorer.reset()
        (handle,), before = pixel_of(explorer, points(explorer, role)), explorer.model
        explorer.tool.value = "Add 0"
        pointer(explorer, handle + 5)
        explorer.tool.value, X = "Move", explorer.data.X
        pointer(explorer, handle + 5, handle + 40)
        assert explorer.model != before and np.array_equal(explorer.data.X, X)


@pytest.mark.parametrize(
    "name, role",
    [("boundary", "class 0"), ("boundary", "tip"), ("boundary", "foot"), ("hulls", "class 1")],
)
def test_a_click_that_slips_moves_nothing(name, role):
    explorer = getattr(explore, name)(datasets.iris())
    model, X = explorer.model, explorer.data.X
    at = pixel_of(explorer, points(explorer, role)[0]) + 2
    pointer(explorer, at, at + (1, 0), at + (-2, 2))
    assert explorer.model == model and np.array_equal(explorer.data.X, X)


def test_a_dragged_point_keeps_its_place_under_the_pointer():
    explorer = explore.hulls(XOR)
    at = pixel_of(explorer, (1, 1)) + 8
    pointer(explorer, at, at + 30, at)
    assert np.array_equal(explorer.data.X, XOR.X)
    cube = explore.plane()
    pointer(cube, (99, 99), (100, 100))
    assert (cube.turn.value, cube.tilt.value) == (25, 20)


@pytest.mark.parametrize("label", [0, 1])
def test_a_relabelled_twin_and_its_ring_are_in_sight(label):
    X = [[0, 0], [0, 0], [1, 1]]
    explorer = explore.boundary(X, [label, label, 1 - label])
    explorer.tool.value = "Relabel"
    point(explorer, "down", (0, 0))
    dots = [mark for mark in explorer.scene.panels[0].marks if isinstance(mark, Dots)]
    here = [mark for mark in dots if [0, 0] in np.asarray(mark.points).tolist()]
    *_, under, over = [mark for mark in here if mark.shape != "ring"]
    assert {under.colour, over.colour} == {"zero", "one"}
    roles = [mark.role for mark in dots]
    assert roles.index("mistakes") > roles.index("class 1")
    assert over.radius < 0.7 * under.radius


@pytest.mark.parametrize("name, d", [("boundary", 2), ("plane", 3)])
def test_the_arrow_stays_in_the_plot(name, d):
    explorer, rng = getattr(explore, name)(), np.random.default_rng(0)
    for _ in range(300):
        with explorer.changing():
            for control in explorer.controls.values():
                if hasattr(control, "max"):
                    control.value = rng.uniform(control.min, control.max)
        frame = explorer.scene.panels[0].frame
        for arrow in explorer.scene.marks("normal"):
            assert frame.holds(arrow.tip) and frame.holds(arrow.tail)
            assert d == 3 or frame.length(arrow.tip - arrow.tail) > 21
            assert d == 3 or geometry.angle(arrow.tip - arrow.tail, explorer.model.weights) < 1e-5


def test_the_cubes_labels_never_collide():
    explorer = explore.plane()
    assert [len(explorer.scene.marks(role)) for role in ("axis", "tick")] == [3, 6]
    for turn, tilt in itertools.product([-90, -5, 0, 10, 45, 90, 180], [-90, -5, 0, 5, 20, 85, 90]):
        set_controls(explorer, {"turn": turn, "tilt": tilt})
        names, ticks = explorer.scene.marks("axis"), explorer.scene.marks("tick")
        assert len(names) >= 2 and len(ticks) >= 2
        for one, other in itertools.combinations(names + ticks, 2):
            assert np.any(abs(pixel_of(explorer, one.at) - pixel_of(explorer, other.at)) > (7, 10))


def test_hidden_space_counts_in_words():
    counts = [mark.text for mark in explore.network().scene.marks("count")]
    assert counts == ["1 point", "2 points", "1 point"]


def test_the_proofs_grey_space_shows_on_a_dark_page():
    (room,) = explore.proof().scene.marks("room")
    assert room.opacity * (int(PALETTE[room.colour][1:3], 16) - 0x11) > 32


def test_a_shorter_run_does_not_lose_the_update():
    explorer = explore.training(AND, update=5)
    for update in (5, 7):
        set_controls(explorer, {"update": update, "start w₁": 1, "start w₂": 1, "start b": -1.5})
        assert explorer.controls["update"].value == 0
        set_controls(explorer, {"start w₁": 0, "start w₂": 0, "start b": 0})
        assert f"Update {update}:" in notes(explorer)


@pytest.mark.parametrize("count, rows", [(1, [1]), (8, [8]), (9, [5, 4]), (17, [6, 6, 5])])
def test_images_fill_their_rows_evenly(count, rows):
    scene = draw.images(datasets.digits(), count=count).scene
    heights = Counter(mark.at[1] for mark in scene.marks("name"))
    assert len(scene.panels) == 1 and list(heights.values()) == rows
