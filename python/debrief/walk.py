"""The walk that traced functions take, as the steps of a decision."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from debrief.transport import Json, plain

MOST_STEPS, MOST_DEPTH, LARGEST_NUMBER = 10000, 64, 1e12
NAME_BYTES, VALUE_BYTES, CONDITION_BYTES = 64, 256, 1000
COMPARISONS = {"Lt": operator.lt, "LtE": operator.le, "Gt": operator.gt, "GtE": operator.ge, "Eq": operator.eq,
               "NotEq": operator.ne}


def cut(text: str, most_bytes: int) -> str:
    return text.encode(errors="replace")[:most_bytes].decode(errors="ignore").replace("\0", " ")


def shown(value: object) -> bool | float | str | None:
    """What a trace can hold of a plain value."""
    value = plain(value) if getattr(value, "shape", None) == () and hasattr(value, "tolist") else value
    if isinstance(value, bool):
        return value
    if isinstance(value, (int, float)):
        return None if value != value else round(float(max(-LARGEST_NUMBER, min(value, LARGEST_NUMBER))), 3)
    return cut(value, VALUE_BYTES) or None if isinstance(value, str) else None


def is_point(value: object) -> bool:
    return isinstance(value, (tuple, list)) and len(value) == 2 and all(
        type(part) in (int, float) and math.isfinite(part) and 0 <= part <= 1e6 for part in value)


class Names:
    """The nodes of one graph. Branches of two functions stay two nodes, though their comments are the same."""

    def __init__(self) -> None:
        self.given: dict[tuple[str, str], str] = {}

    def of(self, scope: str, node: str) -> str:
        if (scope, node) not in self.given:
            tries = itertools.chain([node], (f"{cut(node, NAME_BYTES - 10)} {count}" for count in itertools.count(2)))
            self.given[scope, node] = next(name for name in tries if name not in self.given.values())
        return self.given[scope, node]


class Turn:
    """The inputs of one turn: a decision for each outermost traced call, and the commands given outside any."""

    def __init__(self, graphs: dict[str, Names]) -> None:
        self.inputs: list[Json] = []
        self.graphs = graphs
        self.names = Names()
        self.steps: list[Json] = []
        self.open: list[Visit] = []

    def begin(self, graph: str, declare: Callable[[Names], dict[str, list[str]]]) -> None:
        """A graph's nodes go with its first walk."""
        is_new = graph not in self.graphs
        self.names = self.graphs.setdefault(graph, Names())
        nodes = is_new and declare(self.names)
        self.steps = []
        self.inputs.append({"decision": {"graph": graph, "steps": self.steps, **({"nodes": nodes} if nodes else {})}})

    def add(self, **members: Any) -> bool:
        """False outside any node, and past the limits of a walk."""
        if not self.open or len(self.steps) >= MOST_STEPS:
            return False
        depth = min(len(self.open), MOST_DEPTH) - 1
        visit = self.open[depth]
        self.steps.append({"node": visit.node, "depth": depth, **({} if visit.has_step else {"enters": True}),
                           **{key: value for key, value in members.items() if value is not None}})
        visit.has_step = True
        return True

    def give(self, command: Json) -> None:
        if not self.add(do=command):
            self.inputs.append(command)


current: ContextVar[Turn | None] = ContextVar("turn", default=None)


class Visit:
    """One visit to a node, as a context. Outside a turn it records nothing."""

    def __init__(self, scope: str, node: str) -> None:
        self.turn = current.get()
        self.node = self.turn.names.of(scope, node) if self.turn else node
        self.has_step = self.passed = False

    def __enter__(self) -> Visit:
        if self.turn:
            if self.turn.open:
                self.turn.open[-1].show()
            self.turn.open.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self.turn:
            self.show()
            self.turn.open.pop()

    def show(self) -> None:
        if self.turn and not self.has_step and len(self.turn.open) <= MOST_DEPTH:
            self.turn.add()

    def check(self, text: str, outcome: object, value: object = None, bound: object = None) -> bool:
        self.passed = bool(outcome)
        if self.turn and len(self.turn.open) <= MOST_DEPTH:
            self.turn.add(condition=text, passed=self.passed, value=value, bound=bound)
        return self.passed

    def compare(self, text: str, comparison: str, left: Any, right: Any) -> bool:
        value, bound = shown(left), shown(right)
        sides = (value, bound) if type(value) is type(bound) else ()
        return self.check(text, COMPARISONS[comparison](left, right), *sides)
