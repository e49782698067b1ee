"""Pictures such as students hand in."""

import base64
import io

import numpy as np
from PIL import Image, ImageDraw


def photograph(words, size=(1200, 900), kind="JPEG", turned=False, seed=0):
    """Writing on grainy paper. `turned` stores it on its side, as a phone does."""
    grain = np.random.default_rng(seed).integers(200, 225, size[::-1], dtype=np.uint8)
    image = Image.fromarray(grain).convert("RGB")
    ImageDraw.Draw(image).text(
        (size[0] // 20, size[1] // 10), words, "navy", font_size=size[0] / 22
    )
    exif = Image.Exif()
    if turned:
        image, exif[0x0112] = image.rotate(90, expand=True), 6
    image.save(packed := io.BytesIO(), kind, exif=exif, quality=92)
    return packed.getvalue()


def encoded(content):
    return base64.b64encode(content).decode()
