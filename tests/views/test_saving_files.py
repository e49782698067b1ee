import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from perceptron_lab import datasets
from perceptron_lab.views import draw, explore, picture


@pytest.mark.parametrize("name", explore.__all__)
def test_every_explorer_is_saved_as_it_stands(name, tmp_path):
    explorer = getattr(explore, name)()
    for kind in ("svg", "PNG", "pdf"):
        explorer.save(tmp_path / f"a.{kind}")
    svg = (tmp_path / "a.svg").read_text("utf-8")
    root = ElementTree.fromstring(svg)
    assert explorer.scene.notes[0][:30] in " ".join(root.itertext()) and "var(" not in svg
    assert Image.open(tmp_path / "a.PNG").width == 3 * int(root.get("width"))
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_text_inside_a_plot_is_painted(tmp_path):
    def ink(table):
        draw.confusion(table).save(tmp_path / "a.png")
        return np.asarray(Image.open(io.BytesIO((tmp_path / "a.png").read_bytes())))

    assert (ink([[1, 0], [0, 1]]) != ink([[1, 0], [0, 7]])).any()


def test_what_cannot_be_saved(tmp_path, monkeypatch):
    figure = draw.regions({"<b>&": lambda X: X[:, 0] > 0.5}, datasets.gate("OR"))
    with pytest.raises(ValueError, match=r"\.svg, \.png or \.pdf"):
        figure.save(tmp_path / "a.jpg")
    monkeypatch.setattr(picture, "HAS_MATPLOTLIB", False)
    with pytest.raises(ValueError, match="Save it as .svg"):
        figure.save(tmp_path / "a.png")
    figure.save(tmp_path / "a.svg")
    assert "<b>&: 3 of 4" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
