"""Finds the `debrief` program and its library, which this package does not hold."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from debrief.client import Client
from debrief.transport import DebriefError

ADVICE = ("Install Debrief from its .deb, or with `make && sudo make install` in its sources. "
          "If it is built but not on the PATH, set DEBRIEF to the program's path.")


class NotInstalled(DebriefError):
    """The message says how to get what is missing."""


def program() -> Path:
    """The one that DEBRIEF names, or else the one on the PATH."""
    name = os.environ.get("DEBRIEF") or "debrief"
    found = shutil.which(name)
    if not found:
        raise NotInstalled(f"the program {name} was not found. {ADVICE}")
    return Path(found).resolve()


def library(name: str) -> Path:
    """It is beside a program that was built, and under the prefix of one that was installed."""
    folder = program().parent
    for place in folder / name, folder.parent / "lib" / "debrief" / name:
        if place.exists():
            return place
    raise NotInstalled(f"{name} is neither in {folder} nor in {folder.parent}/lib/debrief. {ADVICE}")


@contextmanager
def serve(db: str | os.PathLike[str] = "debrief.db", *flags: str) -> Iterator[Client]:
    """Serves a database on a free loopback port, for as long as the block lasts."""
    words = [str(program()), "serve", "--db", os.fspath(db), "--listen", "127.0.0.1:0", "--quiet", *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stdout.readline() if process.stdout else ""
            if not greeting:
                raise DebriefError(f"debrief serve ended with status {process.wait()}, and has printed why")
            with Client(greeting.split()[-1]) as client:
                yield client
        finally:
            process.terminate()
