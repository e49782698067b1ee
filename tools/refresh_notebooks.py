"""Rewrite the lessons' exercise cells from their definitions, run them and store the outputs."""

import nbformat
from nbclient import NotebookClient

from perceptron_lab.course.catalogue import lesson_files
from perceptron_lab.course.handouts import filled
from perceptron_lab.exercises.syllabus import bundled_course
from perceptron_lab.views import METADATA_KEY
from perceptron_lab.views.live import WIDGET_VIEW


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
        for cell in notebook.cells:  # ship each explorer as a still, with nobody's work in it
            cell.metadata.pop(METADATA_KEY, None)
            for output in cell.get("outputs", ()):
                output.get("data", {}).pop(WIDGET_VIEW, None)
        nbformat.write(notebook, path)
        print(f"{path.name}: {path.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
