"""The `perceptron-lab` command. Each subcommand imports only what it needs."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

START_FOLDER = "perceptron-lessons"


def _lesson_numbers(text: str) -> list[int]:
    numbers: list[int] = []
    for part in text.replace(",", " ").split():
        if not (match := re.fullmatch(r"0?(\d)(?:-0?(\d)|_\w+(?:\.ipynb)?)?", part)):
            break
        numbers += range(int(match[1]), int(match[2] or match[1]) + 1)
    else:
        if numbers:
            return numbers
    raise argparse.ArgumentTypeError(f"write lessons as 3, as 1,2,5 or as 1-4, not {text!r}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="perceptron-lab", description="A perceptron course.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, for_course: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        if for_course:
            sub.add_argument(
                "--lessons", type=_lesson_numbers, nargs="+", help="as 3, 1,2,5 or 1-4"
            )
            sub.add_argument(
                "--exercises", type=Path, metavar="FILE", help="your own exercises and points"
            )
        return sub

    start = command("start", "copy the lessons to a folder and open JupyterLab", False)
    start.add_argument(
        "folder", nargs="?", type=Path, default=Path(START_FOLDER), help="default: %(default)s"
    )
    start.epilog = (
        "Options after the folder go to JupyterLab, as in: start --no-browser --port 9000"
    )
    check = command("check", "show what the grader will see in your notebooks", False)
    check.add_argument("notebooks", nargs="+", type=Path)
    for name, what in (("release", "to hand out"), ("solutions", "solved")):
        sub = command(name, f"write the notebooks {what}")
        sub.add_argument("folder", type=Path)
        form = sub.add_mutually_exclusive_group()
        form.add_argument(
            "--from", dest="copies", type=Path, metavar="FOLDER", help="your edited lessons"
        )
        form.add_argument(
            "--homework",
            nargs="?",
            const="Homework",
            metavar="TITLE",
            help="only the questions, in one notebook",
        )
    command("site", "write the course as a website").add_argument("folder", type=Path)
    paper = command("paper", "write papers of problems to work by hand, and their keys, as PDF")
    paper.add_argument("folder", type=Path)
    paper.add_argument("--problems", nargs="+", default=(), metavar="KIND", help="default: all")
    paper.add_argument("--versions", type=int, default=1, metavar="N")
    paper.add_argument("--seed", type=int, help="default: a private one, kept in the folder")
    paper.add_argument("--title", default="The perceptron")
    paper.add_argument("--page", type=str.lower, choices=["a4", "letter"], default="a4")
    paper.add_argument("--labels", default="0/1", help="0/1, the default, or +-1")
    paper.add_argument("--tie", choices=["negative", "positive", "mistake"], default="negative")
    paper.add_argument("--no-bias", action="store_true", help="in the problems that can do without")
    grade = command("grade", "turn a class's download into grades, feedback and a report")
    grade.add_argument("submissions", type=Path, help="a folder or zip file")
    grade.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    grade.add_argument(
        "--gradebook",
        type=Path,
        metavar="CSV",
        help="a Canvas gradebook or Moodle worksheet to fill in",
    )
    grade.add_argument("--column", metavar="NAME", help="the gradebook's column for this work")
    grade.add_argument("--jobs", type=int, metavar="N", help="default: one for each core")
    gradescope = command("gradescope", "write an autograder zip for Gradescope")
    gradescope.add_argument("zip", type=Path)
    for sub in (grade, check):
        sub.add_argument(
            "--sandbox",
            choices=["native", "portable"],
            help="default: native where the system has it, and else portable",
        )
    for sub in (grade, check, gradescope):
        sub.add_argument(
            "--allow-unconfined",
            action="store_true",
            help="where there is no native sandbox, use none: students' code gets all your rights",
        )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words, for_jupyter = list(sys.argv[1:] if arguments is None else arguments), []
    if words[:1] == ["start"] and not {"-h", "--help"} & set(words):
        own = 1 if words[1:2] and words[1].startswith("-") else 2
        words, for_jupyter = words[:own], words[own:]
    options = _parser().parse_args(words)
    for stream in (sys.stdout, sys.stderr):  # through a pipe, Windows would make ? of ✓ and ✗ alike
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run(options, for_jupyter)
    except (ValueError, OSError) as error:
        print(f"perceptron-lab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command again to carry on.", file=sys.stderr)
        return 130


def _run(options: argparse.Namespace, for_jupyter: list[str]) -> int:
    if options.command == "start":
        from .course.lab import start

        return start(options.folder, for_jupyter)
    if options.command == "check":
        from .grading.check import check_notebooks

        return check_notebooks(options.notebooks, options.sandbox, options.allow_unconfined)

    from .exercises.syllabus import Selection

    lessons = options.lessons and tuple(sorted({n for group in options.lessons for n in group}))
    selection = Selection(options.exercises, lessons)
    if options.command == "grade":
        from .grading.grade import grade

        rest = {
            n: getattr(options, n)
            for n in ("sandbox", "allow_unconfined", "jobs", "gradebook", "column")
        }
        return grade(options.submissions, options.out, selection, **rest)
    if options.command == "gradescope":
        from .grading.report.gradescope import write_autograder

        return write_autograder(options.zip, selection, options.allow_unconfined)
    if options.command == "paper":
        from .course.papers import write_papers
        from .problems import Convention

        convention = Convention(options.labels, options.tie, not options.no_bias)
        rest = {n: getattr(options, n) for n in ("problems", "versions", "seed", "title", "page")}
        return write_papers(options.folder, selection, convention, **rest)
    if options.command == "site":
        from .course.site.build import write_site

        return write_site(options.folder, selection)
    from .course.handouts import notebooks, write_handouts

    solved = options.command == "solutions"
    made = notebooks(selection.course(), solved, options.copies, options.homework)
    return write_handouts(options.folder, made)
