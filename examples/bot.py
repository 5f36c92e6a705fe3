#!/usr/bin/env python3
"""An outside bot for Debrief's skirmish rules, with one round trip per turn.

    bot.py --against rush          starts a match under fog, and plays it
    bot.py --match 3 --player 2    takes a seat in one, on the step or lockstep clock

If the service needs a token, put it in the environment variable DEBRIEF_TOKEN.
Every command carries a note with its reason, which `debrief why` shows.
"""

from __future__ import annotations

import argparse
import http.client
import json
import math
import os
import sys
import time
import urllib.parse
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Point = tuple[float, float]

WORKERS = 10
BARRACKS = 2
SEARCH_SPACING = 10


class Problem(Exception):
    """A request that the service refused."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.code: str = problem["code"]


class Api:
    """One connection, kept open between calls."""

    def __init__(self, url: str, token: str | None) -> None:
        address = urllib.parse.urlsplit(url)
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        self.connection = kind(address.netloc)
        self.root = address.path.rstrip("/") + "/api/v1"
        self.headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        data = None if body is None else json.dumps(body).encode()
        self.connection.request(method, self.root + path, data, self.headers)
        response = self.connection.getresponse()
        reply: Json = json.load(response)
        if response.status >= 400:
            raise Problem(reply)
        return reply


@dataclass(frozen=True)
class Unit:
    id: int
    type: str
    player: int
    at: Point
    is_idle: bool
    is_site: bool
    queued: int
    actions: tuple[str, ...]

    @staticmethod
    def read(unit: Json) -> Unit:
        actions = tuple(frame["action"] for frame in unit.get("stack", []) + unit.get("pending", []))
        return Unit(unit["id"], unit["type"], unit["player"], (unit["x"], unit["y"]), not actions,
                    "progress" in unit, len(unit.get("queue", [])), actions)


def nearest(units: list[Unit], point: Point) -> Unit:
    return min(units, key=lambda unit: math.dist(unit.at, point))


def places_to_search(board: Json) -> list[Point]:
    """Where bases tend to stand, and then a grid over all open ground."""
    rows = board.get("rows") or ["." * board["width"]] * board["height"]
    bases = [(place["x"], place["y"]) for place in board.get("starts", []) + board.get("expansions", [])]
    return bases + [(x + 0.5, y + 0.5)
                    for y in range(SEARCH_SPACING // 2, len(rows), SEARCH_SPACING)
                    for x in range(SEARCH_SPACING // 2, len(rows[y]), SEARCH_SPACING) if rows[y][x] in ".GS"]


class Commander:
    """Mines, builds barracks, and sends soldiers to find and destroy whatever the fog hides."""

    def __init__(self, setup: Json, player: int, wave: int) -> None:
        self.player = player
        self.wave = wave
        self.types: Json = setup["rules"]["units"]
        self.places = places_to_search(setup["map"])
        self.unsearched: list[Point] = []
        self.enemy_buildings: dict[int, Point] = {}
        self.sites_tried = 0
        self.units: list[Unit] = []
        self.minerals = 0

    def decide(self, state: Json) -> list[Json]:
        self.units = [Unit.read(unit) for unit in state["units"]]
        self.minerals = state["players"][self.player - 1]["bank"]["minerals"]
        self.remember()
        return [*self.mine(), *self.build(), *self.train(), *self.fight()]

    def own(self, *types: str) -> list[Unit]:
        return [unit for unit in self.units if unit.player == self.player and (not types or unit.type in types)]

    def enemies(self) -> list[Unit]:
        return [unit for unit in self.units if unit.player not in (0, self.player)]

    def is_watched(self, point: Point) -> bool:
        return any(math.dist(unit.at, point) < self.types[unit.type].get("sight", 0) - 1 for unit in self.own())

    def spend(self, unit_type: str) -> bool:
        cost: int = self.types[unit_type]["cost"]["minerals"]
        if cost > self.minerals:
            return False
        self.minerals -= cost
        return True

    def order(self, action: str, units: list[Unit], why: str, **arguments: object) -> Json:
        return {"player": self.player, "action": action, "units": [unit.id for unit in units], **arguments,
                "note": {"why": why}}

    def remember(self) -> None:
        """A state holds only what is in sight now, so the bot keeps its own map of the rest."""
        self.enemy_buildings = {key: at for key, at in self.enemy_buildings.items() if not self.is_watched(at)}
        for enemy in self.enemies():
            if self.types[enemy.type].get("kind") == "building":
                self.enemy_buildings[enemy.id] = enemy.at
        self.unsearched = [place for place in self.unsearched or self.places if not self.is_watched(place)]

    def mine(self) -> Iterator[Json]:
        patches = [unit for unit in self.units if unit.type == "minerals"]
        idle = [worker for worker in self.own("worker") if worker.is_idle]
        if idle and patches and self.own("base"):
            yield self.order("gather", idle, "idle workers mine", target=nearest(patches, idle[0].at).id)

    def build(self) -> Iterator[Json]:
        workers, bases, barracks = self.own("worker"), self.own("base"), self.own("barracks")
        if not workers or not bases or any("build" in worker.actions for worker in workers):
            return
        sites = [building for building in barracks if building.is_site]
        if sites:
            yield self.order("build", workers[:1], "the site has lost its builder", target=sites[0].id)
        elif len(barracks) < BARRACKS and self.spend("barracks"):
            x, y = self.next_site(bases[0].at)
            yield self.order("build", workers[:1], f"{len(barracks)} of {BARRACKS} barracks",
                             type="barracks", x=x, y=y)

    def next_site(self, base: Point) -> Point:
        """Each try is another point between the base and some place, as the last may have been blocked."""
        self.sites_tried += 1
        goal = self.places[self.sites_tried * 7 % len(self.places)]
        share = min(6 / max(math.dist(base, goal), 1), 1)
        return round(base[0] + (goal[0] - base[0]) * share, 1), round(base[1] + (goal[1] - base[1]) * share, 1)

    def train(self) -> Iterator[Json]:
        workers = len(self.own("worker"))
        for building in self.own("barracks") + self.own("base"):
            if building.is_site or building.queued:
                continue
            if building.type == "barracks" and self.spend("soldier"):
                yield self.order("train", [building], "the barracks is idle", type="soldier")
            elif building.type == "base" and workers < WORKERS and self.spend("worker"):
                yield self.order("train", [building], f"{workers} of {WORKERS} workers", type="worker")

    def fight(self) -> Iterator[Json]:
        soldiers = self.own("soldier")
        idle = [soldier for soldier in soldiers if soldier.is_idle]
        if not idle:
            return
        if self.enemies():
            enemy = nearest(self.enemies(), idle[0].at)
            (x, y), why = enemy.at, f"{enemy.type} {enemy.id} is in sight"
        elif len(soldiers) < self.wave:
            return
        elif self.enemy_buildings:
            (x, y), why = next(iter(self.enemy_buildings.values())), "a building was last seen here"
        elif self.unsearched:
            (x, y), why = self.unsearched[0], "no enemy is known, so search"
        else:
            return
        yield self.order("attack_move", idle, why, x=x, y=y)


def play(api: Api, match: int, player: int, turn_ticks: int, wave: int) -> Json:
    """Plays to the end, and gives the match."""
    path = f"/matches/{match}"
    commander = Commander(api.call("GET", f"{path}/setup"), player, wave)
    step: Json = {"player": player, "ticks": 0, "observe": True}
    while True:
        try:
            reply = api.call("POST", f"{path}/step", step)
        except Problem as problem:
            if problem.code == "match_finished":
                break
            if problem.code != "match_paused":
                raise
            time.sleep(0.5)
            continue
        if reply["status"] == "finished":
            break
        step = {"player": player, "to": reply["tick"] + turn_ticks, "observe": True,
                "commands": commander.decide(reply["state"])}
    return api.call("GET", path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--url", default="http://127.0.0.1:8080", help="the service (default: %(default)s)")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--against", metavar="BOT", help="start a match against this bot")
    source.add_argument("--match", type=int, help="play in this match")
    parser.add_argument("--player", type=int, default=1, help="the seat to take (default: %(default)s)")
    parser.add_argument("--turn", type=int, default=20, help="ticks in a turn (default: %(default)s)")
    parser.add_argument("--wave", type=int, default=6, help="soldiers to attack with (default: %(default)s)")
    options = parser.parse_args()

    api = Api(options.url, os.environ.get("DEBRIEF_TOKEN"))
    try:
        if options.against:
            players = [{"name": "bot.py"} if seat == options.player else {"bot": options.against} for seat in (1, 2)]
            options.match = api.call("POST", "/matches", {"fog": True, "players": players})["id"]
        match = play(api, options.match, options.player, max(options.turn, 1), options.wave)
    except (Problem, OSError, http.client.HTTPException, json.JSONDecodeError) as fault:
        sys.exit(f"bot.py: {options.url}: {fault}")
    outcome = "drew" if match["winner"] is None else "won" if match["winner"] == options.player else "lost"
    print(f"player {options.player} {outcome} match {match['id']} at tick {match['tick']} ({match['end_reason']})")


if __name__ == "__main__":
    main()
