"""Many episodes of one environment, stepped by Debrief's shared library into NumPy arrays."""

from __future__ import annotations

import ctypes
import functools
import json
import os
import subprocess
import tempfile
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from debrief import installed
from debrief.transport import DebriefError, Json, plain

INTERFACE = 1
Array = NDArray[Any]
Path = str | os.PathLike[str]


@functools.cache
def load_library(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    if library.debrief_arena_interface() != INTERFACE:
        raise installed.NotInstalled(f"{path} is of another release than this package; install both from the same one")
    library.debrief_arena_open.argtypes = ctypes.c_char_p, ctypes.c_int32, ctypes.c_void_p
    library.debrief_arena_open.restype = ctypes.c_void_p
    library.debrief_arena_run.argtypes = ctypes.c_void_p, ctypes.c_int32
    library.debrief_arena_run.restype = ctypes.c_bool
    library.debrief_arena_error.argtypes = library.debrief_arena_close.argtypes = (ctypes.c_void_p,)
    library.debrief_arena_error.restype = ctypes.c_char_p
    return library


def run_arena(document: Json | Path, *flags: str) -> Json:
    """The reply of `debrief arena`."""
    text = json.dumps(document, default=plain) if isinstance(document, dict) else ""
    name = "-" if isinstance(document, dict) else os.fspath(document)
    done = subprocess.run([installed.program(), "arena", "--json", *flags, "--", name], input=text, text=True,
                          capture_output=True)
    if done.returncode:
        raise DebriefError(done.stderr.strip())
    reply: Json = json.loads(done.stdout)
    return reply


class Arenas:
    """Each array has a row for each episode, and is overwritten by the next `run`."""

    def __init__(self, document: Json | Path, count: int, record: Path | None, record_every: int, threads: int) -> None:
        if count < 1 or record_every < 1 or threads < 1:
            raise ValueError("num_envs, record_every and threads must be 1 or more")
        if record and not os.path.isdir(folder := os.path.dirname(os.path.abspath(record))):
            raise FileNotFoundError(f"episodes cannot be kept in {folder}: there is no such folder")
        self.library = load_library(str(installed.library("libdebrief-arena.so")))
        self.about = about = run_arena(document)
        self.threads = threads
        self.record, self.record_every = record and os.path.abspath(record), record_every
        self.episodes = 0
        self.kept: dict[int, Json] = {}
        agents = about["agents"]
        # In the order of Arrays, in service/arena/library.c.
        arrays = (
            np.zeros((count, agents), np.int64), np.zeros(count, bool), np.zeros(count, np.uint32),
            np.zeros((count, agents, len(about["features"])), np.float32),
            np.zeros((count, len(about["state"])), np.float32),
            np.zeros((count, agents, len(about["choices"])), bool), np.zeros((count, agents), bool),
            np.zeros(count, bool), np.zeros(count, bool), np.zeros((count, about["sides"]), np.float64),
            np.zeros(count, np.int32), np.zeros(count, np.int32))
        (self.choices, self.resets, self.seeds, self.features, self.state, self.mask, self.alive, self.terminated,
         self.truncated, self.rewards, self.invalid, self.winner) = arrays
        self.shown: dict[str, Array] = {"action_mask": self.mask, "alive": self.alive, "invalid": self.invalid,
                                        "winner": self.winner}
        self.shown |= {"state": self.state} if about["state"] else {}
        self.shown |= {"rewards": self.rewards} if about["sides"] > 1 else {}
        addresses = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
        self.handle = self.library.debrief_arena_open(json.dumps(about["document"]).encode(), count, addresses)
        self.close = weakref.finalize(self, self.library.debrief_arena_close, self.handle)
        if fault := self.library.debrief_arena_error(self.handle):
            raise DebriefError(fault.decode())

    def choose(self, actions: Any, shape: tuple[int, ...] | None) -> None:
        given = np.asarray(actions)
        if given.shape != shape or given.dtype.kind not in "iu":
            raise ValueError(f"give whole numbers in the shape {shape}, not {given.dtype} in {given.shape}")
        self.choices[:] = given

    def begin(self, index: int, generator: np.random.Generator) -> None:
        """Has the next `run` start a new episode in this row."""
        self.resets[index] = True
        self.seeds[index] = generator.integers(1 << 32)

    def run(self) -> None:
        if not self.close.alive:
            raise DebriefError("the environment is closed")
        if not self.library.debrief_arena_run(self.handle, self.threads):
            raise ValueError(self.library.debrief_arena_error(self.handle).decode())
        try:
            if self.record:
                self.follow(self.record)
        finally:
            self.resets.fill(False)

    def follow(self, record: str) -> None:
        """An episode is its seed and its choices, so those are all that is held of one that is to be kept."""
        for index, episode in self.kept.items():
            episode["choices"].append(self.choices[index].tolist())
        for index in np.flatnonzero(self.resets).tolist():
            self.kept.pop(index, None)
            if self.episodes % self.record_every == 0:
                self.kept[index] = {"seed": int(self.seeds[index]), "choices": [], "name": f"episode {self.episodes}",
                                    "label": self.about["document"].get("name")}
            self.episodes += 1
        for episode in [self.kept.pop(index) for index in list(self.kept)
                        if self.terminated[index] or self.truncated[index]]:
            with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
                json.dump(episode, file)
                file.flush()
                run_arena(self.about["document"], "--keep", file.name, "--db", record)
