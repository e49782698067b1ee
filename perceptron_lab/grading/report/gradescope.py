"""Write a Gradescope autograder, and be that autograder when run as a module."""

import io
import json
import secrets
import sys
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...course.catalogue import lesson_files
from ...exercises import feedback
from ...exercises.judge import Status
from ...exercises.syllabus import Selection
from ..collect.files import list_files
from ..folder import write_whole
from ..records import Student
from ..run.choice import choose, proved
from ..run.confinement import PACKAGE
from ..run.examiner import Examiner
from ..score.totals import unmarked_grade
from .sheets import sentences

REQUIREMENTS = (
    "numpy scipy matplotlib ipython ipywidgets anywidget nbformat psutil tqdm "
    "platformdirs deno==2.9.9 landlockpy==0.2.0 pyseccomp"
)
MEMORY = 500 * 2**20  # for a notebook; the container has 768 MB, and the grader needs the rest
NOT_GRADED = "Could not grade: {} The 0 is not a mark. Hand in again, or tell your instructor."

SETUP = f"""#!/usr/bin/env bash
set -euo pipefail
root="${{AUTOGRADER_ROOT:-/autograder}}"
python=python3
if ! python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
    apt-get update
    apt-get install -y "$python" "$python-venv" libseccomp2
fi
"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install {REQUIREMENTS}
# The machine that grades may lack Landlock, and the network too, so get the portable sandbox now.
cd "$root/source"
export PERCEPTRON_LAB_CACHE="$root/cache"
"$root/venv/bin/python" -c 'from perceptron_lab.grading.run.portable import image; image()'
"""
RUN = f"""#!/usr/bin/env bash
set -euo pipefail
root="${{AUTOGRADER_ROOT:-/autograder}}"
cd "$root/source"
export PERCEPTRON_LAB_CACHE="$root/cache"
exec "$root/venv/bin/python" -m {__package__}.gradescope "$root"
"""


def write_autograder(path: Path, selection: Selection, allow_unconfined: bool) -> int:
    if not (selection.lessons or selection.exercises):
        raise ValueError("Say which lessons this assignment covers, as in --lessons 1,2.")
    course, seed = selection.course(), secrets.randbits(128)
    course.keys(seed)
    if path.exists():  # keep its seed, so that a regrade gives the same marks
        try:
            with zipfile.ZipFile(path) as earlier:
                seed = json.loads(earlier.read("settings.json"))["seed"]
        except (zipfile.BadZipFile, KeyError, ValueError):
            raise ValueError(f"{path} is already there and is not an autograder of ours.") from None
    settings = {"seed": seed, "lessons": course.lessons, "allow_unconfined": allow_unconfined}
    sources = [
        file
        for kind in ("py", "csv", "js", "mjs", "css", "txt")
        for file in PACKAGE.rglob(f"*.{kind}")
    ]
    contents = {source.relative_to(PACKAGE.parent).as_posix(): source for source in sources}
    contents |= {f"{PACKAGE.name}/notebooks/{lesson.name}": lesson for lesson in lesson_files()}
    if selection.exercises:
        contents["private/exercises.py"] = selection.exercises
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, script in (("setup.sh", SETUP), ("run_autograder", RUN)):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, executable
            archive.writestr(entry, script)
        archive.writestr("settings.json", json.dumps(settings))
        for name, source in contents.items():
            archive.write(source, name)
    write_whole(path, packed.getvalue())
    points = sum(course.points[name] for name in course.automatic)
    print(f"Wrote {path}, for {points:g} points. Keep it private: it holds the seed.")
    if course.written:
        print(f"Mark these by hand there: {', '.join(question.id for question in course.written)}.")
    return 0


def results(root: Path, work: Path) -> dict[str, Any]:
    """Grade the one submission under `root`."""
    settings = json.loads((root / "source/settings.json").read_bytes())
    private = root / "source/private/exercises.py"
    course = Selection(private if private.exists() else None, tuple(settings["lessons"])).course()
    kind = choose(None, settings["allow_unconfined"])
    files = [file for file in list_files(root / "submission", work, work) if not file.is_clutter]
    student = Student("student", files=tuple(replace(file, place=file.parts) for file in files))
    with proved(kind, work, memory=MEMORY) as sandbox:
        examined = Examiner(course, settings["seed"], sandbox).examine(student)
    grade, tests = unmarked_grade(student, examined, course), []
    for name, score in ((name, grade.scores[name]) for name in course.automatic):
        said = feedback.result_text(score.outcome.result) if score.outcome else str(score.reason)
        test = {"name": name, "score": score.points or 0, "max_score": score.max_points}
        test |= {"status": "passed" if score.status is Status.PASSED else "failed", "output": said}
        tests.append(test | {"output_format": "text", "visibility": "visible"})
    lines = [NOT_GRADED.format(sentences(grade.reasons))] if grade.reasons else []
    lines += [f"{file.path}: {file.use}" for file in grade.files]
    extra = {"confinement": kind}
    return {"tests": tests, "output": "\n".join(lines), "extra_data": extra}


if __name__ == "__main__":
    # Gradescope has no blank score, and tells a student nothing unless there are results.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        try:
            found = results(Path(sys.argv[1]), Path(work))
        except (ValueError, OSError) as error:
            found = {"score": 0, "output": NOT_GRADED.format(error)}
    text = json.dumps(found | {"output_format": "text"})
    Path(sys.argv[1], "results/results.json").write_text(text)
