"""Helpers for trying source text as a student's answer."""

import itertools
import linecache

import numpy as np

import perceptron_lab
from perceptron_lab.exercises.syllabus import bundled_course

COURSE = bundled_course()
EXERCISES = {exercise.id: exercise for exercise in COURSE.exercises}
_cells = itertools.count()


def namespace_of(source):
    """Run `source` as a notebook cell would be, after the lessons' imports."""
    names = {name: getattr(perceptron_lab, name) for name in perceptron_lab.__all__}
    names |= {"np": np, "__name__": "__main__"}
    file = f"<cell {next(_cells)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names)
    return names


def checked(name, source):
    return eval(f"check({name})", namespace_of(source))
