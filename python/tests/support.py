"""What the tests share."""

from __future__ import annotations

import tempfile
import unittest
from contextlib import ExitStack
from pathlib import Path

import debrief

FIELD: debrief.Json = {
    "seed": 1, "map": {"width": 32, "height": 32}, "max_ticks": 200,
    "units": [{"type": "soldier", "player": 1, "x": 2, "y": 2}, {"type": "worker", "player": 2, "x": 29, "y": 29}]}
MOVE: debrief.Json = {"player": 1, "action": "move", "units": [1], "x": 9, "y": 9}


class WithFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.stack = ExitStack()
        self.addCleanup(self.stack.close)
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))


class WithService(WithFolder):
    def setUp(self) -> None:
        super().setUp()
        self.client = self.stack.enter_context(debrief.serve(self.folder / "a.db", "--sync", "normal"))
