"""`perceptron-lab check`: run a student's notebooks as the grader will, on the public cases."""

import itertools
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..course.catalogue import catalogue
from ..course.handouts import EXAMPLES_CALL, TASK
from ..exercises import feedback
from ..exercises.examples import decode_examples
from ..exercises.judge import Status
from ..exercises.keys import PRACTICE_SEED
from ..exercises.plain import pack
from ..exercises.syllabus import bundled_course
from ..problems.homework import Record, blank_form
from .collect.files import File
from .collect.notebooks import read_notebook
from .collect.written import written_answer
from .run.answers import run_notebook, sit
from .run.child import job_of
from .run.choice import choose, proved
from .run.sandbox import Breakdown, Kind, Sandbox


def check_notebooks(paths: list[Path], wanted: str | None, allow_unconfined: bool) -> int:
    """Returns 0 if nothing is wrong with any exercise, and otherwise 1."""
    if (kind := choose(wanted, allow_unconfined)) is Kind.NONE:
        print("The notebook's code runs with all your rights, as it does in Jupyter.\n")
    all_well = True
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work,
        proved(kind, Path(work)) as sandbox,
    ):
        for path in [p for given in paths for p in (sorted(given.glob("*.ipynb")) or [given])]:
            try:
                is_well, lines = _check(path, sandbox)
            except (ValueError, Breakdown) as error:
                is_well, lines = False, [f"{path}: could not grade: {error}."]
            all_well &= is_well
            # What a notebook printed must not be able to drive the terminal.
            print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", "\n".join(lines)), end="\n\n")
    return int(not all_well)


def _check(path: Path, sandbox: Sandbox) -> tuple[bool, list[str]]:
    if not path.is_file():
        raise ValueError("there is no such notebook")
    kinds = ("*.ipynb", "*.py", "*/*.py", "*/*/*.py")
    paths = [path, *(p for kind in kinds for p in path.parent.glob(kind))]
    places = {p: p.relative_to(path.parent).parts for p in paths if p.is_file()}
    file, *beside = (File(at, p, None, p.stat().st_size, place=at) for p, at in places.items())
    notebook, course = read_notebook(file.read()), bundled_course()
    code = notebook.text(is_code=True)
    examples = [
        decode_examples(text, lambda source: _confined_verifier(source, sandbox))
        for text in EXAMPLES_CALL.findall(code)
    ]
    keys = {each.lesson: each.keys for each in examples}
    written = TASK.findall(notebook.text(is_code=False))
    for lesson in notebook.lessons()[0] - set(keys):
        keys[lesson] = course.only([lesson]).keys(PRACTICE_SEED)
        written += [question.id for question in course.only([lesson]).written]
    if not keys:
        raise ValueError("it is not one of the lessons")
    everything = [key for lesson in sorted(keys) for key in keys[lesson].values()]
    outcomes = run_notebook(sandbox, notebook, file, beside, everything)
    results = [outcome.result for outcome in outcomes.values()]
    lines = [f"{path}: lesson {' and '.join(catalogue().titles[n] for n in sorted(keys))}"]
    lines += map(feedback.result_text, results)
    for name in dict.fromkeys(written):
        words = len(written_answer(notebook, name).text.split())
        lines.append(
            f"✎ {name}: "
            + (f"{words} words, for your instructor to mark" if words else Status.BLANK)
        )
    lacking = {n: _lacking(n, p, code) for each in examples for n, p in each.problems.items()}
    lines += itertools.starmap(feedback.completeness, lacking.items())
    is_well = all(result.status in (Status.PASSED, Status.UNCHECKED) for result in results)
    total = [feedback.total_text(results)] if results else []
    return is_well and not any(lacking.values()), lines + total


def _lacking(name: str, handed_out: dict[str, Any], code: str) -> str:
    records = Record.find(code, name)
    if len(records) != 1:
        return "Its cell is here twice. Delete one." if records else "Its cell has no answers."
    form = blank_form(name, handed_out, records[0].student)
    return form.lacking(records[0].fitted(len(form.boxes)))


def _confined_verifier(source: str, sandbox: Sandbox) -> Callable[..., str | None]:
    """A verifier that came in a notebook is that notebook's code, so it too runs in the sandbox."""
    name = re.findall(r"^def (\w+)", source, re.M)[-1]

    def verify(*arguments: Any) -> str | None:
        job = job_of(source, name, [[pack(argument) for argument in arguments]])
        report = sit(sandbox, job, []).reports(name)[0]
        outcome = report["runs"][0]["parts"][0][0] if "runs" in report else {}
        return outcome.get(
            "value", outcome.get("error", "I could not use it.").split("Unfit: ")[-1]
        )

    return verify
