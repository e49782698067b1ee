"""Rewrite the lessons' exercise cells from their definitions, run them and store the outputs."""

import nbformat
from nbclient import NotebookClient

from perceptron_lab.course._jupyter import keep_stills
from perceptron_lab.course.handouts import filled
from perceptron_lab.course.lab import lesson_files
from perceptron_lab.exercises.syllabus import bundled_course


def main() -> None:
    for lesson, path in enumerate(lesson_files(), 1):
        notebook = nbformat.from_dict(
            filled(nbformat.read(path, 4), lesson, bundled_course(), False)
        )
        client = NotebookClient(
            notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
        )
        client.execute()
        notebook.metadata = {
            "kernelspec": notebook.metadata.kernelspec,
            "language_info": {"name": "python"},
        }
        keep_stills({"type": "notebook", "content": notebook})
        nbformat.write(notebook, path)
        print(f"{path.name}: {path.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
