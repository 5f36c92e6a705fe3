"""Debrief from Python: a client for its API, and bots whose `if` statements leave a trace.

The Gymnasium environments are in `debrief.gym`, which alone needs more than the standard library.
"""

from debrief.bot import Bot, Point, Unit
from debrief.client import Client, Match
from debrief.installed import NotInstalled, serve
from debrief.tracing import traced
from debrief.transport import DebriefError, DebriefWarning, Json, Problem, Unreachable

__version__ = "0.2.0"
__all__ = ["Bot", "Client", "DebriefError", "DebriefWarning", "Json", "Match", "NotInstalled", "Point", "Problem",
           "Unit", "Unreachable", "serve", "traced"]
