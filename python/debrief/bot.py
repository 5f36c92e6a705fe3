"""A base for bots: the turn loop, the state as objects, and orders that join the trace."""

from __future__ import annotations

import math
import os
import random
import re
import sys
import time
from collections.abc import Iterable
from typing import Any, TypeVar

from debrief.client import Client, Match
from debrief.transport import Json, Problem, plain
from debrief.walk import NAME_BYTES, Names, Turn, current, cut, is_point, shown

Point = tuple[float, float]
Chosen = TypeVar("Chosen")


class Unit:
    """A unit, building or resource node, as one state shows it. `json` has all its members."""

    def __init__(self, json: Json) -> None:
        self.json = json
        self.id: int = json["id"]
        self.type: str = json["type"]
        self.player: int = json["player"]
        self.at: Point = (json["x"], json["y"])
        self.hp: int = json.get("hp", 0)
        self.is_site = "progress" in json
        self.actions: list[str] = [task["action"] for task in json.get("stack", []) + json.get("pending", [])]
        self.is_idle = not self.actions and not self.is_site

    def __repr__(self) -> str:
        return f"<{self.type} {self.id}>"

    def nearest(self, units: Iterable[Unit]) -> Unit:
        return min(units, key=lambda unit: math.dist(self.at, unit.at))


def typed(value: object) -> Json:
    """A value as a step holds it; nothing for what it cannot hold."""
    if isinstance(value, Unit):
        return {"value": value.id, "type": "unit"}
    point = plain(value) if getattr(value, "shape", None) == (2,) and hasattr(value, "tolist") else value
    if is_point(point):
        return {"value": point}
    if isinstance(value, (list, tuple)) and all(isinstance(item, Unit) for item in value):
        return {"value": [unit.id for unit in value], "type": "group"}
    return {"value": shown(value)}


def id_of(unit: Unit | int | str) -> int | str:
    return unit.id if isinstance(unit, Unit) else unit


class Bot:
    """Define `turn`, and call `play`. A turn sees these attributes, and `start` the first three."""

    setup: Json
    player: int
    random: random.Random
    state: Json
    tick: int
    units: list[Unit]
    bank: dict[str, int]

    turn_ticks = 20

    def start(self) -> None:
        """Runs once, before the first turn."""

    def turn(self) -> None:
        raise NotImplementedError("a bot defines turn(self)")

    def own(self, *types: str) -> list[Unit]:
        return self.units_of({self.player}, types)

    def enemies(self, *types: str) -> list[Unit]:
        """Those of the players that are not on this one's team."""
        teams = [player.get("team") for player in self.setup["players"]]
        team = teams[self.player - 1]
        others = {seat for seat, other in enumerate(teams, 1) if seat != self.player and (not team or other != team)}
        return self.units_of(others, types)

    def neutral(self, *types: str) -> list[Unit]:
        return self.units_of({0}, types)

    def units_of(self, players: set[int], types: tuple[str, ...]) -> list[Unit]:
        known = self.setup["rules"]["units"]
        for name in types:
            if name not in known:
                raise ValueError(f"the rules have no type {name!r}; they have {', '.join(known)}")
        return [unit for unit in self.units if unit.player in players and (not types or unit.type in types)]

    def order(self, action: str, units: Unit | int | str | Iterable[Unit | int] | None = None, *,
              at: Point | Unit | None = None, target: Unit | int | str | None = None, **members: Any) -> None:
        """Gives a command, from the node that the bot is in. An order to no units is none.

        A unit may be given by its id. `units` or `target` as a string is an expression.
        """
        command: Json = {"action": action, **members}
        if isinstance(units, str):
            command["units"] = units
        elif units is not None:
            command["units"] = [id_of(unit) for unit in (units if isinstance(units, Iterable) else [units])]
        if at is not None:
            command["x"], command["y"] = at.at if isinstance(at, Unit) else at
        if target is not None:
            command["target"] = id_of(target)
        if units is None or command["units"]:
            self._turn.give(command)
            caller = sys._getframe(1)
            self._places[id(command)] = f"{caller.f_code.co_filename}, line {caller.f_lineno}"

    def note(self, name: str, value: Chosen) -> Chosen:
        """Shows a number, string, truth, point, unit or list of units in the trace, and gives it back."""
        self._turn.add(wrote=cut(name, NAME_BYTES), **typed(value))
        return value

    def _decide(self, state: Json) -> list[Json]:
        self.state, self.tick = state, state["tick"]
        self.units = [Unit(unit) for unit in state["units"]]
        self.bank = dict(next(player["bank"] for player in state["players"] if player["id"] == self.player))
        self._turn: Turn = Turn(self._graphs)
        self._places: dict[int, str] = {}
        token = current.set(self._turn)
        try:
            self.turn()
        finally:
            current.reset(token)
        return [{"player": self.player, **given} for given in self._turn.inputs]

    def _blame(self, problem: Problem) -> None:
        """A turn's commands are sent once it is over, so the traceback cannot show which `order` was refused."""
        if found := re.match(r"/commands/(\d+)(?:/decision/steps/(\d+))?", problem.pointer or ""):
            given = self._turn.inputs[int(found[1])]
            command = given["decision"]["steps"][int(found[2])].get("do") if found[2] else given
            if place := self._places.get(id(command)):
                problem.detail += f"; ordered in {place}"

    def _step(self, match: Match, **members: Any) -> Json | None:
        """None once the match is finished."""
        while True:
            try:
                reply = match.step(player=self.player, observe=True, **members)
                return None if reply["status"] == "finished" else reply
            except Problem as problem:
                if problem.code == "match_finished":
                    return None
                if problem.code != "match_paused":
                    self._blame(problem)
                    raise
            time.sleep(0.5)

    def play(self, match: Match | None = None, player: int | None = None) -> Json:
        """Plays to the end, and gives the match. The default seat is the one that the DEBRIEF_ variables name."""
        match = match or Client().match()
        self.player = player or int(os.environ.get("DEBRIEF_PLAYER", 1))
        self.setup = match.setup()
        self.random = random.Random(os.environ.get("DEBRIEF_SEED"))
        self._graphs: dict[str, Names] = {}
        self.start()
        reply = self._step(match, to=0)
        while reply:
            reply = self._step(match, to=reply["tick"] + self.turn_ticks, commands=self._decide(reply["state"]))
        return match.read()
