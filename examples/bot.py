#!/usr/bin/env python3
"""A bot for Debrief's skirmish rules, written with the `debrief` package. It plays under fog too.

    debrief run --bots 'mine=exec:examples/bot.py,rush'
    bot.py --against rush          starts a match on a service, and plays it
    bot.py --match 3 --player 2    takes a seat in one, on the step or lockstep clock

If the service needs a token, put it in the environment variable DEBRIEF_TOKEN.
"""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

# In a clone, the package need not be installed.
sys.path.append(str(Path(__file__).resolve().parents[1] / "python"))

from debrief import Bot, Client, DebriefError, Json, Point, Unit, traced  # noqa: E402

WORKERS = 10
BARRACKS = 2
SEARCH_SPACING = 10


def places_to_search(board: Json) -> list[Point]:
    """Where bases tend to stand, and then a grid over all open ground."""
    rows = board.get("rows") or ["." * board["width"]] * board["height"]
    bases = [(place["x"], place["y"]) for place in board.get("starts", []) + board.get("expansions", [])]
    return bases + [(x + 0.5, y + 0.5)
                    for y in range(SEARCH_SPACING // 2, len(rows), SEARCH_SPACING)
                    for x in range(SEARCH_SPACING // 2, len(rows[y]), SEARCH_SPACING) if rows[y][x] in ".GS"]


class Commander(Bot):
    """Mines, builds barracks, and sends soldiers to find and destroy whatever the fog hides."""

    def __init__(self, turn_ticks: int, wave: int) -> None:
        self.turn_ticks = turn_ticks
        self.wave = wave

    def start(self) -> None:
        self.types: Json = self.setup["rules"]["units"]
        self.places = places_to_search(self.setup["map"])
        self.unsearched: list[Point] = []
        self.enemy_buildings: dict[int, Point] = {}
        self.sites_tried = 0

    def turn(self) -> None:
        self.remember()
        self.economy()
        self.army()

    def is_watched(self, point: Point) -> bool:
        return any(math.dist(unit.at, point) < self.types[unit.type].get("sight", 0) - 1 for unit in self.own())

    def remember(self) -> None:
        """A state holds only what is in sight now, so the bot keeps its own map of the rest."""
        self.enemy_buildings = {key: at for key, at in self.enemy_buildings.items() if not self.is_watched(at)}
        for enemy in self.enemies():
            if self.types[enemy.type].get("kind") == "building":
                self.enemy_buildings[enemy.id] = enemy.at
        self.unsearched = [place for place in self.unsearched or self.places if not self.is_watched(place)]

    def cost(self, unit_type: str) -> int:
        return int(self.types[unit_type]["cost"]["minerals"])

    def buy(self, action: str, unit: Unit, unit_type: str, at: Point | None = None) -> None:
        self.bank["minerals"] -= self.cost(unit_type)
        self.order(action, unit, type=unit_type, at=at)

    def next_site(self, base: Point) -> Point:
        """Each try is another point between the base and some place, as the last may have been blocked."""
        self.sites_tried += 1
        goal = self.places[self.sites_tried * 7 % len(self.places)]
        share = min(6 / max(math.dist(base, goal), 1), 1)
        return round(base[0] + (goal[0] - base[0]) * share, 1), round(base[1] + (goal[1] - base[1]) * share, 1)

    @traced
    def economy(self) -> None:
        workers, bases, patches = self.own("worker"), self.own("base"), self.neutral("minerals")
        idle = [worker for worker in workers if worker.is_idle]
        if idle and patches and bases:  # idle workers
            self.order("gather", idle, target=idle[0].nearest(patches))
        if workers and bases and not any("build" in worker.actions for worker in workers):  # free builder
            self.build(workers[0], bases[0])
        for building in self.own("barracks") + bases:
            if building.is_idle:  # idle building
                self.train(building)

    @traced
    def build(self, builder: Unit, base: Unit) -> None:
        barracks = self.own("barracks")
        sites = [building for building in barracks if building.is_site]
        if sites:  # deserted site
            self.order("build", builder, target=sites[0])
        elif len(barracks) < BARRACKS and self.bank["minerals"] >= self.cost("barracks"):  # new barracks
            self.buy("build", builder, "barracks", self.note("site", self.next_site(base.at)))

    @traced
    def train(self, building: Unit) -> None:
        minerals, workers = self.bank["minerals"], len(self.own("worker"))
        if building.type == "barracks" and minerals >= self.cost("soldier"):  # new soldier
            self.buy("train", building, "soldier")
        elif building.type == "base" and workers < WORKERS and minerals >= self.cost("worker"):  # new worker
            self.buy("train", building, "worker")

    @traced
    def army(self) -> None:
        soldiers = self.own("soldier")
        idle = [soldier for soldier in soldiers if soldier.is_idle]
        if idle and self.enemies():  # enemy in sight
            self.order("attack_move", idle, at=self.note("enemy", idle[0].nearest(self.enemies())).at)
        elif idle and len(soldiers) >= self.wave:  # wave
            if self.enemy_buildings:  # known building
                self.order("attack_move", idle, at=next(iter(self.enemy_buildings.values())))
            elif self.unsearched:  # search
                self.order("attack_move", idle, at=self.unsearched[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--url", help="the service (default: DEBRIEF_URL, or http://127.0.0.1:8080)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--against", metavar="BOT", help="start a match against this bot")
    source.add_argument("--match", type=int, help="play in this match (default: DEBRIEF_MATCH)")
    parser.add_argument("--player", type=int, help="the seat to take (default: DEBRIEF_PLAYER, or 1)")
    parser.add_argument("--turn", type=int, default=20, help="ticks in a turn (default: %(default)s)")
    parser.add_argument("--wave", type=int, default=6, help="soldiers to attack with (default: %(default)s)")
    options = parser.parse_args()

    client, bot = Client(options.url), Commander(max(options.turn, 1), options.wave)
    try:
        if options.against:
            options.player = options.player or 1
            players = [{"name": "bot.py"} if seat == options.player else {"bot": options.against} for seat in (1, 2)]
            options.match = client.create(fog=True, players=players).id
        match = bot.play(client.match(options.match), options.player)
    except DebriefError as fault:
        sys.exit(f"bot.py: {fault}")
    sides = {player["id"]: player.get("team", -player["id"]) for player in match["players"]}
    outcome = "drew" if match["winner"] is None else "won" if sides[match["winner"]] == sides[bot.player] else "lost"
    print(f"player {bot.player} {outcome} match {match['id']} at tick {match['tick']} ({match['end_reason']})")


if __name__ == "__main__":
    main()
