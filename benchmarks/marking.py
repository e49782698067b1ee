"""The marking page, for a class in which everybody hands in a photograph of their answer."""

import argparse
import io
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw

from tests import jupyter
from tests.classes import write_files
from tests.grading.test_regrading import with_words
from tests.photographs import photograph

NEXT = """async () => {
  const start = performance.now();
  for (const key of ["a", "Enter"])
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await document.querySelector("#answer img").decode();
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def full_page() -> bytes:
    """Twelve megapixels, covered in writing, so that it shrinks no more than it must."""
    image = Image.open(io.BytesIO(photograph("", (3000, 4000))))
    lines = "\n".join(
        f"w({k + 1}) = w({k}) + 100 (y - step(z)) x, so z is scaled" for k in range(36)
    )
    ImageDraw.Draw(image).text((90, 60), lines, "navy", font_size=110)
    image.save(packed := io.BytesIO(), "JPEG", quality=75)
    return packed.getvalue()


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as work:
        source, out, photo = Path(work, "in"), Path(work, "out"), full_page()
        for k in range(size):
            answer = with_words(rf"By induction, $w_{{{k}}}' = 100\,w_{{{k}}}$. See my photograph.")
            files = {"a.ipynb": answer, "proof.jpg": photo + b"%d" % k}
            write_files(source / f"student{k:04}", files)
        print(f"{size} students, each with a photograph of {len(photo) / 1e6:.1f} MB")
        for name in ("grade", "grade again"):
            start = time.perf_counter()
            command = [sys.executable, "-m", "perceptron_lab", "grade", source, "--out", out]
            subprocess.run(command, check=True, capture_output=True)
            print(f"{name}: {time.perf_counter() - start:.1f} s")
        print(f"written.html: {(out / 'written.html').stat().st_size / 1e6:.0f} MB")
        with jupyter.browser() as browser:
            page, start = browser.new_page(), time.perf_counter()
            page.goto((out / "written.html").as_uri(), wait_until="commit")
            page.locator("#answer img[src]").evaluate("image => image.decode()")
            print(f"first answer, with its picture: {time.perf_counter() - start:.1f} s")
            page.wait_for_load_state()
            print(f"wholly loaded: {time.perf_counter() - start:.1f} s")
            times = [page.evaluate(NEXT) for _ in range(size - 1)]
            print(f"each answer: {statistics.median(times):.0f} ms; worst {max(times):.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    main(parser.parse_args().students)
