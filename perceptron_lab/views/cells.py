"""The notebook cell that is running: the explorers that it makes, and the work left in them."""

from dataclasses import dataclass, field
from typing import Any

from IPython import get_ipython

METADATA_KEY = "perceptron_lab"  # `saving.js` writes a cell's work there


@dataclass
class Cell:
    """One run of a cell. `work` holds what earlier runs' explorers were left with, by name."""

    id: str = ""
    request: str = ""
    work: dict[str, str] = field(default_factory=dict)
    explorers: dict[str, Any] = field(default_factory=dict)
    n_shown: int = 0

    def add(self, explorer: Any, start: str) -> str:
        """Name an explorer by how it starts, so that work never lands on other data."""
        name = f"{start}-{sum(name.startswith(start) for name in self.explorers)}"
        self.explorers[name] = explorer
        return name

    def finish(self) -> dict[str, str]:
        """Close the explorers, which ipywidgets would keep alive, and return their work."""
        for name, explorer in self.explorers.items():
            self.work[name] = explorer.canvas.work
            explorer.close()
        return self.work


_cells: dict[str, Cell] = {}


def running_cell() -> Cell:
    """A cell is known by its id, or by its code if the front end sends no id.

    Outside a kernel's cell, this is a new one each time, and nothing is remembered.
    """
    kernel = getattr(get_ipython(), "kernel", None)
    request = (kernel.get_parent() if kernel else None) or {}
    if not (code := request.get("content", {}).get("code")):
        return Cell()
    metadata, request_id = request.get("metadata") or {}, request["header"]["msg_id"]
    cell_id = metadata.get("cellId", "")
    cell = _cells.get(cell_id or code, Cell())
    if cell.request != request_id:
        saved = metadata.get(METADATA_KEY)  # JupyterLab sends a cell's metadata with its code
        work = (saved if isinstance(saved, dict) else {}) | cell.finish()
        cell = _cells[cell_id or code] = Cell(cell_id, request_id, work)
    return cell
