"""One seat does its worst, while the owner plays another match. SEED in the environment picks its requests."""
import http.client
import json
import multiprocessing
import os
import random
import threading
import time
from typing import Any

from capped import MIB, Server, check, ground, spread

SECONDS = 60
SOLDIERS = 1000
CONNECTIONS = 16
TICKS_PER_SECOND = 20

Deed = tuple[str, bytes | None]  # a route and a body


def encode(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def heavy_bodies(dice: random.Random) -> list[object]:
    """Each is as large as a seat's may be, in commands, listed units, bytes or values."""
    def order(**more: object) -> dict[str, object]:
        return {"action": dice.choice(["move", "attack_move", "patrol"]), "x": dice.randrange(256),
                "y": dice.randrange(256), "mode": dice.choice(["replace", "queue", "interrupt"]), **more}

    def decision(*values: object) -> object:
        steps = [{"node": "n", "depth": 0, "wrote": "w", "value": value} for value in values]
        return {"decision": {"graph": "g", "steps": steps}}
    everyone = range(1, SOLDIERS + 1)
    return [[order(faction=True) for _ in range(10000)],
            [order(faction=True, mode="replace") for _ in range(60)],
            [order(faction=True, mode="interrupt") for _ in range(60)],
            [order(units=[dice.choice(everyone)]) for _ in range(10000)],
            [order(units=dice.sample(everyone, SOLDIERS // 2)) for _ in range(480)],
            [order(units="units(soldier)") for _ in range(10000)],
            [{"action": "cancel", "input": dice.randrange(1, 50000)} for _ in range(10000)],
            [{"action": "wait", "key": str(key)} for key in range(10000)],
            [decision(1)] * 10000,
            [decision(*[dice.choice([1, True]) for _ in range(10000)]) for _ in range(4)],
            decision(*[list(range(10 ** 9, 10 ** 9 + 50000))] * 4),
            {"action": "wait", "note": "n" * (4 * MIB - 100)},
            {"action": "wait", "note": ["a"] * 249990}]


def deeds_of(match: int, clock: str, dice: random.Random) -> list[Deed]:
    path, bodies = f"/matches/{match}", heavy_bodies(dice)
    deeds = [(f"POST {path}/commands", encode(body)) for body in bodies]
    if clock != "realtime":
        deeds += [(f"POST {path}/step", encode({"ticks": ticks, "observe": True, "commands": body}))
                  for ticks, body in zip([1, 1, 1, 20, 1000000], bodies)]
    deeds.append((f"POST {path}/eval", encode({"expression": "units(soldier)", "from": 0})))
    reads = ["state", "inputs?limit=100000", "events?limit=100000", "events?view=inputs&after=100000",
             "events?unit_id=0", "events?view=action_spans&after=500000", "frames", "stream"]
    return deeds + [(f"GET {path}/{read}", None) for read in reads]


def harass(seat: Server, deeds: list[Deed], dice: random.Random, end: float) -> None:
    """It reads a reply, leaves it unread for a while, or hangs up at once."""
    while time.monotonic() < end:
        route, body = dice.choice(deeds)
        connection = http.client.HTTPConnection("127.0.0.1", seat.port, timeout=3)
        manner = dice.random()
        try:
            seat.begin(route, body, connection=connection)
            if manner < 0.8:
                connection.getresponse().read(16 * MIB)
            elif manner < 0.9:
                time.sleep(1)
        except (OSError, http.client.HTTPException):
            pass
        connection.close()


def besiege(seat: Server, match: int, clock: str, seed: str, end: float) -> None:
    deeds = deeds_of(match, clock, random.Random(seed))
    threads = [threading.Thread(target=harass, args=(seat, deeds, random.Random(f"{seed} {i}"), end))
               for i in range(CONNECTIONS)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def siege(server: Server, clock: str) -> str:
    """Gives a line of figures."""
    field = server.call("POST /matches", {
        "seed": 1, "clock": clock, "victory": "none", "max_ticks": 100000000, "map": ground(256),
        "units": spread("soldier", SOLDIERS, player=1)}, 201)
    other = server.create(clock="realtime", players=[{"bot": "macro"}, {"bot": "macro"}])
    began, waits = time.monotonic(), {}
    player = multiprocessing.get_context("fork").Process(target=besiege, daemon=True, args=(
        server.as_seat(field, 1), field["id"], clock, os.environ.get("SEED", "1"), began + SECONDS))
    player.start()

    def ask(route: str, body: object = None, status: int = 200) -> Any:
        asked = time.monotonic()
        reply = server.call(route, body, status)
        waits[route] = max(waits.get(route, 0), time.monotonic() - asked)
        return reply

    while time.monotonic() < began + SECONDS:
        ask("GET /healthz")
        ask(f"GET /matches/{field['id']}")
        ask(f"POST /matches/{other}/commands", {"player": 1, "action": "wait"}, 201)
        due = int((time.monotonic() - began) * TICKS_PER_SECOND)
        share = min(ask(f"GET /matches/{other}")["tick"] / max(due, 1), 1)
        time.sleep(0.1)
    ticks = ask(f"PATCH /matches/{field['id']}", {"paused": True})["tick"]
    player.join()
    with open(f"/proc/{server.process.pid}/status") as status:
        peak_mib = int(status.read().split("VmHWM:")[1].split()[0]) // 1024
    inputs = server.value(f"SELECT max(input_id) FROM inputs WHERE match_id = {field['id']}")
    slowest = max(waits, key=waits.get)
    figures = (f"{inputs} commands in {ticks} ticks; the other match ran {share:.1%} of its ticks; the owner waited "
               f"{waits[slowest]:.2f} s at most, for {slowest}; {peak_mib} MiB; load {os.getloadavg()[0]:.1f}")
    assert player.exitcode == 0 and inputs > 10000 and share >= 0.99 and waits[slowest] <= 1, figures
    return figures


@check(130)
def seat_at_its_worst_in_real_time(server: Server) -> str:
    return siege(server, "realtime")


@check(130)
def seat_at_its_worst_on_the_step_clock(server: Server) -> str:
    return siege(server, "step")


@check(10, 256)
def orders_for_a_whole_faction(server: Server) -> None:
    match = server.call("POST /matches", {"map": ground(256), "units": spread("soldier", 1000, player=1),
                                          "victory": "none"}, 201)
    orders = [{"action": "move", "faction": True, "x": i % 256, "y": 200} for i in range(10000)]
    server.as_seat(match, 1).call("POST /matches/1/commands", orders, 201)
    server.step(1, 2)
    assert server.value("SELECT count(*) FROM commands WHERE reason = 'over_budget'") == 10000 - 11


@check(5, 4096)
def abandoned_lockstep_steps(server: Server) -> None:
    """The cap counts the whole stack of each connection's thread, though little of it is ever touched."""
    match = server.call("POST /matches", {"clock": "lockstep"}, 201)
    for caller in server.as_seat(match, 1), server:
        for _ in range(300):
            caller.begin("POST /matches/1/step", {"player": 1, "to": 36000}).close()
        server.call("GET /healthz")
    time.sleep(2)
    assert server.call("GET /matches/1")["tick"] == 0
    assert int(server.call("GET /metrics").split(b"\ndebrief_connections ")[1].split()[0]) <= 2
