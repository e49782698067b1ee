"""The `site` command."""

from importlib.util import find_spec
from pathlib import Path

from ...exercises.syllabus import Selection
from ..handouts import notebooks
from .folder import publish
from .lite import lite_files
from .python import PACKAGE, python_files

NEEDS = "deno jupyterlite_core jupyterlite_pyodide_kernel"


def write_site(folder: Path, selection: Selection) -> int:
    if not all(map(find_spec, NEEDS.split())):
        raise ValueError('The web edition needs more. In the clone, run: pip install ".[site]"')
    from .pages import page_files

    course = selection.course()
    for public in (folder, PACKAGE):
        if selection.exercises and selection.exercises.resolve().is_relative_to(public.resolve()):
            raise ValueError(
                f"{selection.exercises} holds your solutions, and would be published with "
                f"{public}. Move it out of that folder."
            )
    lessons = notebooks(course, solved=False)
    print("Building the site. This takes about half a minute.", flush=True)
    files = page_files(lessons, course) | {".nojekyll": b""}
    files |= {f"live/python/{name}": data for name, data in python_files().items()}
    files |= {f"live/{name}": data for name, data in lite_files(lessons).items()}
    publish(folder, files)
    print(
        f"Wrote the site to {folder} ({sum(map(len, files.values())) / 1e6:.0f} MB). Put that "
        "folder on any web server that has HTTPS. To try it first, run\n"
        f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"\n'
        "and open http://localhost:8000"
    )
    return 0
