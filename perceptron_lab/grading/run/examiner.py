"""Examine one student's files: run each notebook of a lesson, and find its written answers."""

import functools
from collections.abc import Iterator

from ...exercises.judge import concealed
from ...exercises.keys import Key, example_key, make_key
from ...exercises.syllabus import Course
from ..collect.files import File, digest
from ..collect.notebooks import Notebook
from ..collect.submission import MOST_NOTEBOOKS, file_hashes, read_file
from ..collect.written import with_documents, written_answer
from ..records import Examined, Fate, Outcome, Remark, Student, Version
from .answers import outcome, run_notebook
from .by_hand import marked_by_hand
from .sandbox import Breakdown, Sandbox


class Examiner:
    def __init__(self, course: Course, seed: int, sandbox: Sandbox) -> None:
        self.course, self.sandbox = course, sandbox
        exercises, points = {e.id: e for e in course.exercises}, course.points
        self.key = functools.cache(lambda name: make_key(exercises[name], seed, points[name]))
        self.example = functools.cache(lambda name: example_key(exercises[name], points[name]))

    def examine(self, student: Student, earlier: Examined | None = None) -> Examined:
        """Returns `earlier` itself if the student's files are as they were then."""
        hashes = file_hashes(student.files)
        sha256 = digest("".join(f"{h or f.size}  {f.name}\n" for f, h in hashes.items()).encode())
        if earlier and earlier.sha256 == sha256 and not earlier.failure:
            return earlier
        if sum(file.suffix == ".ipynb" for file in hashes) > MOST_NOTEBOOKS:
            return Examined(sha256, (), failure=Remark.TOO_MANY(MOST_NOTEBOOKS))
        fates: list[Fate] = []
        versions: list[Version] = []
        try:
            for file in hashes:
                fate, notebook = read_file(file, hashes[file], self.course)
                fates.append(fate)
                versions += self._versions(notebook, file, hashes) if notebook else ()
        except Exception as error:  # one submission must never stop the class
            cause = f"in {file.name}, {error if isinstance(error, Breakdown) else repr(error)}"
            return Examined(sha256, tuple(fates), failure=Remark.BREAKDOWN(cause[:500]))
        finally:
            self.sandbox.forget()
        return Examined(sha256, tuple(fates), tuple(versions))

    def _versions(
        self, notebook: Notebook, file: File, hashes: dict[File, str | None]
    ) -> Iterator[Version]:
        plain, strays = notebook.lessons(self.course.lessons_of)
        course = self.course.only((plain | strays).intersection(self.course.lessons))
        outcomes = self._outcomes(notebook, file, list(hashes), [e.id for e in course.exercises])
        code = notebook.text(is_code=True)
        outcomes |= {q.id: marked_by_hand(q, course.points[q.id], code) for q in course.by_hand}
        written = {
            q.id: with_documents(written_answer(notebook, q.id, q.question), hashes)
            for q in course.written
        }
        untouched = not any(
            cell.is_own and not any(name in cell.text for name in self.course.private)
            for cell in notebook.cells
            if "load_examples(" not in cell.text
        ) and not any(outcome.result.points for outcome in outcomes.values())
        for lesson in course.lessons:
            own = course.only([lesson]).questions
            yield Version(
                file.name,
                lesson,
                {name: outcome for name, outcome in outcomes.items() if name in own},
                {name: prose for name, prose in written.items() if name in own},
                lesson in strays,
                untouched,
            )

    def _outcomes(
        self, notebook: Notebook, file: File, beside: list[File], names: list[str]
    ) -> dict[str, Outcome]:
        """Private cases get a process of their own, and no word from it reaches the student."""

        def run(keys: list[Key]) -> dict[str, Outcome]:
            return run_notebook(self.sandbox, notebook, file, beside, keys) if keys else {}

        private = [name for name in names if name in self.course.private]
        outcomes = run([(self.example if name in private else self.key)(name) for name in names])
        for name, hidden in run(list(map(self.key, private))).items():
            result = concealed(self.key(name), hidden.result, outcomes[name].result)
            outcomes[name] = outcome(result, hidden.note)
            self.sandbox.forget()
        return outcomes
