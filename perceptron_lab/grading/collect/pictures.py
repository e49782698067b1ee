"""Make a student's picture small enough for a page that holds a thousand."""

import base64
import functools
import io
import warnings

from ..records import Picture
from .files import digest

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")
FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP"]
LARGEST_SHOWN = 150_000  # bytes
LONGEST_SIDE = 1600
MOST_PIXELS = 80_000_000
MOST_PICTURES = 8  # for one answer, in its cells and again beside its notebook
TOO_MANY = f"an answer shows at most {MOST_PICTURES} pictures"


def picture(name: str, content: bytes, is_svg: bool) -> Picture:
    try:
        kind, shown = _shown(content, is_svg)
    except ValueError as error:
        return Picture(name, digest(content), fault=str(error))
    return Picture(name, digest(content), f"data:{kind};base64,{base64.b64encode(shown).decode()}")


@functools.lru_cache(maxsize=MOST_PICTURES)  # a photograph beside a notebook goes with each answer
def _shown(content: bytes, is_svg: bool) -> tuple[str, bytes]:
    if is_svg:  # as an image, it can neither run a script nor fetch
        if len(content) > LARGEST_SHOWN:
            raise ValueError(f"it is a drawing of over {LARGEST_SHOWN // 1000} KB")
        return "image/svg+xml", content
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=FORMATS)
            if len(content) <= LARGEST_SHOWN and max(image.size) <= 2 * LONGEST_SIDE:
                return Image.MIME[image.format or ""], content
            scale = LONGEST_SIDE / max(*image.size, LONGEST_SIDE)
            image.draft("RGB", (int(image.width * scale) or 1, int(image.height * scale) or 1))
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            page = ImageOps.exif_transpose(image)
            if page.has_transparency_data:
                page = Image.alpha_composite(
                    Image.new("RGBA", page.size, "white"), page.convert("RGBA")
                )
            page = page.convert("RGB")
    except Image.DecompressionBombError:
        raise ValueError(f"it has over {MOST_PIXELS // 10**6} million pixels") from None
    except Exception:  # Pillow raises all kinds on a damaged file
        raise ValueError("it is damaged, or not a kind of picture that can be shown") from None
    side = LONGEST_SIDE
    while True:
        page.thumbnail((side, side), Image.Resampling.BILINEAR)
        page.save(packed := io.BytesIO(), "JPEG", quality=55, optimize=True)
        if packed.tell() <= LARGEST_SHOWN:
            return "image/jpeg", packed.getvalue()
        side = int(max(page.size) * min(0.9, (LARGEST_SHOWN / packed.tell()) ** 0.4))
