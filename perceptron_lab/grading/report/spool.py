"""Entries that wait on disk for a page, so that a large class needs little memory."""

import contextlib
import json
import tempfile
from collections.abc import Iterator
from typing import Any


class Spool(contextlib.ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._file = self.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115

    def add(self, **entry: Any) -> None:
        print(json.dumps(entry), file=self._file)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        self._file.seek(0)
        return map(json.loads, self._file)
