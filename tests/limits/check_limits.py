"""Tries the heavy limits just below and just above, on the real binary, under caps on memory and processor time.

Usage: check_limits.py DEBRIEF [WORD,WORD]. Each check has a server of its own, which the system ends at a cap.
"""
import http.client
import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time

import disks  # noqa: F401, for its checks
import growth  # noqa: F401
import siege  # noqa: F401
from capped import CHECKS, DEBRIEF, MIB, Server, at_once, check, ground, spread

UNITS = 50000
VALUES = 1000000


def wait(note):
    return {"player": 1, "action": "wait", "note": note}


@check(5)
def body_of_16_mib(server):
    server.call("POST /matches", b"{}".ljust(16 * MIB), 201)
    server.refuses("POST /matches", b"{}".ljust(16 * MIB + 1), "16 MiB", 413)


@check(20, 256)
def body_of_tiny_values(server):
    match = server.create()
    commands = f"POST /matches/{match}/commands"
    server.refuses(commands, wait([0] * (8 * MIB - 50)), VALUES)
    server.refuses(commands, wait([0] * (VALUES - 3)), VALUES)
    server.refuses("PUT /maps/tiny", [0] * VALUES, VALUES)
    server.call(commands, wait([0] * (VALUES - 4)), 201)
    server.call(commands, wait({f"{i:x}": "" for i in range(VALUES - 4)}), 201)
    assert len(server.step(match, 1)["results"]) == 2


@check(20)
def large_bodies_at_once(server):
    match, body = server.create(), json.dumps(wait(["a"] * (VALUES - 4))).encode()
    statuses = at_once(24, lambda: server.send(f"POST /matches/{match}/commands", body)[0].status)
    assert 201 in statuses and set(statuses) <= {201, 503}, statuses


@check(30, 512)
def pages_of_large_notes(server):
    match = server.create()
    for _ in range(300):
        server.call(f"POST /matches/{match}/commands", wait("n" * MIB), 201)
    at_once(12, lambda: server.call(f"GET /matches/{match}/inputs"))
    assert server.count(f"GET /matches/{match}/inputs?", "inputs") == 300


@check(20, 256)
def pages_of_many_rows(server):
    match = server.create()
    for _ in range(10):
        server.call(f"POST /matches/{match}/commands", [wait(None)] * 10000, 201)
    step = server.step(match, 1)
    commands = f"GET /matches/{match}/events?view=commands&limit=100000&"
    assert step["next"] and len(step["results"]) + server.count(commands, "events", step["next"]) == 100000
    for _ in range(200):
        server.create(map=ground(8), units=[], players=[{"name": "\1" * 256}] * 16)
    assert server.call("GET /matches?limit=10000")["next"]
    assert server.count("GET /matches?limit=10000&", "matches") == 201


@check(20)
def commands_that_a_seat_has_waiting(server):
    match = server.call("POST /matches", {"map": ground(256), "units": spread("worker", 1000, player=2)}, 201)
    first, second = (server.as_seat(match, player) for player in (1, 2))
    commands, keyed = f"POST /matches/{match['id']}/commands", {"action": "wait", "key": "k"}
    for batch in [[{"action": "wait"}] * 10000] * 4 + [[{"action": "wait"}] * 9999, keyed, keyed]:
        first.call(commands, batch, 201)
    first.refuses(commands, {"action": "wait"}, 50000)
    move = {"action": "move", "units": list(range(1, 1001)), "x": 9, "y": 9, "tick": 9}
    for _ in range(5):
        second.call(commands, [move] * 200, 201)
    second.refuses(commands, move, 1000000)
    server.step(match["id"], 1)
    first.call(commands, {"action": "wait"}, 201)


@check(60)
def notes_that_a_seat_has_stored(server):
    match = server.call("POST /matches", {}, 201)
    commands, body = f"POST /matches/{match['id']}/commands", json.dumps(wait("n" * (4 * MIB - 50))).encode()
    for _ in range(256):
        server.as_seat(match, 1).call(commands, body, 201)
    server.as_seat(match, 1).refuses(commands, wait(1), "1024 MiB")
    server.restart()
    server.as_seat(match, 1).refuses(commands, wait(1), "1024 MiB")
    server.as_seat(match, 2).call(commands, {"action": "wait"}, 201)


@check(10)
def patch_of_many_keys(server):
    keys = {f"{i:x}": 0 for i in range(VALUES - 10)}
    server.refuses("POST /matches", {"rules": {"extends": "skirmish", "units": keys}}, 4096)
    server.refuses(f"POST /matches/{server.create()}/fork", {"tick": 0, "rules": {"units": keys}}, 4096)
    wide = {f"u{i}": {f"{j:x}": 0 for j in range(4096)} for i in range(240)}
    server.call("POST /matches", {"rules": {"extends": "skirmish", "units": wide}}, 422)


@check(5)
def deep_notes(server):
    def nested(depth):
        return b'{"player":1,"action":"move","units":[2],"x":9,"y":20,"note":' + b"[" * depth + b"]" * depth + b"}"
    match = server.create()
    server.call(f"POST /matches/{match}/commands", nested(999), 201)
    server.refuses(f"POST /matches/{match}/commands", nested(1000), 1000, 400)
    server.step(match, 2)
    assert server.call(f"POST /matches/{match}/verify")["ok"]
    sys.setrecursionlimit(5000)
    assert server.call(f"GET /matches/{match}/units/2/why")["chain"]


@check(60)
def import_of_2_gib(server):
    """Free pages make up the size, so this tries the upload and the copy, and not 2 GiB of rows."""
    with open("big.db", "wb") as file:
        file.write(server.call(f"GET /matches/{server.create()}/export"))
    server.call("DELETE /matches/1")
    database = sqlite3.connect("big.db", isolation_level=None)
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;"
                           "CREATE TABLE filler (bytes)")
    while os.path.getsize("big.db") < 2047 * MIB:
        database.execute("INSERT INTO filler VALUES (zeroblob(900000))")
    database.execute("DROP TABLE filler")
    database.close()
    os.truncate("big.db", 2048 * MIB)
    with open("big.db", "rb") as file:
        assert len(server.call("POST /imports", file, 201, 2048 * MIB)["matches"]) == 1
    server.refuses("POST /imports", b"", "2 GiB", 413, 2048 * MIB + 1)
    os.truncate("big.db", 2048 * MIB + 1)
    refused = subprocess.run([DEBRIEF, "import", "big.db"], capture_output=True, text=True)
    assert refused.returncode == 1 and "2 GiB" in refused.stderr, refused


@check(20)
def largest_map_with_16_bots(server):
    match = server.create(map=ground(2048), players=[{"bot": "rush"}] * 16)
    assert server.step(match, 3000)["tick"] == 3000
    server.refuses("POST /matches", {"map": {"width": 2049, "height": 8}}, 2048)
    server.refuses("POST /matches", {"map": {"width": 8, "height": 2049}}, 2048)
    server.refuses("POST /matches", {"map": ground(2048), "players": [{}] * 17}, 16)


@check(20)
def largest_maze(server):
    def maze(side):
        walls = ["@" * (side - 1) + ".", "." + "@" * (side - 1)]
        rows = [walls[y // 2 % 2] if y % 2 else "." * side for y in range(side)]
        return "\n".join([f"type octile\nheight {side}\nwidth {side}\nmap", *rows]).encode()
    server.call("PUT /maps/maze", maze(2048), 201)
    server.refuses("PUT /maps/larger", maze(2049), 2048)
    match = server.create(map="maze", units=[{"type": "worker", "player": 1, "x": 0.5, "y": 0.5}])
    server.step(match, 1000, {"player": 1, "action": "move", "units": [1], "x": 9.5, "y": 2046.5})
    assert server.call(f"GET /matches/{match}/state")["units"][0]["x"] > 100


@check(20)
def most_units(server):
    units = spread("soldier", UNITS + 1, player=1)
    server.refuses("POST /matches", {"map": ground(256), "units": units}, UNITS)
    match = server.create(map=ground(256), units=units[1:])
    results = server.step(match, 20, {"player": 1, "action": "move", "faction": True, "x": 250, "y": 250},
                          {"action": "spawn", "type": "worker", "x": 250, "y": 250})["results"]
    assert [result.get("reason") for result in results] == [None, "too_many_units"], results
    assert len(server.call(f"GET /matches/{match}/state")["units"]) == UNITS
    server.step(match, 1, {"player": 1, "action": "destroy", "faction": True})


@check(20)
def most_units_on_one_spot(server):
    match = server.create(map=ground(256), units=[{"type": "soldier", "player": 1, "x": 128, "y": 128}] * UNITS)
    server.step(match, 5)
    server.step(match, 5, {"player": 1, "action": "move", "faction": True, "x": 130, "y": 130})


@check(10)
def most_nodes(server):
    match = server.create(map=ground(256), units=spread("minerals"))
    server.step(match, 5, {"action": "destroy", "units": list(range(1, UNITS + 1))})
    apart = spread("minerals", UNITS // 2, 6)
    server.create(map=ground(1400), units=apart + [{**node, "x": node["x"] + 3} for node in apart[::-1]])


@check(10)
def most_families(server):
    villagers = spread("villager", player=1)
    for units in villagers, [{**unit, "family": i + 1} for i, unit in enumerate(villagers)]:
        server.step(server.create(rules="village", map=ground(256), units=units), 5)


@check(10)
def largest_family(server):
    match = server.create(rules="village", map=ground(256), units=spread("villager", player=1, family=1))
    server.step(match, 5)
    server.step(match, 1, {"player": 1, "action": "resign"})


@check(10)
def most_commands(server):
    match = server.create(map=ground(256), units=spread("worker", 10001, player=1))
    commands = [{"player": 1, "action": "move", "units": [i], "x": 250, "y": 250, "key": str(i), "tick": 10002 - i}
                for i in range(1, 10002)]
    server.refuses(f"POST /matches/{match}/commands", commands, 10000)
    assert len(server.call(f"POST /matches/{match}/commands", commands[1:], 201)["inputs"]) == 10000
    at_once = [{**command, "key": "again " + command["key"], "tick": 1} for command in commands[1:]]
    assert len(server.step(match, 1, *at_once)["results"]) == 10001
    server.step(match, 1, *[{"player": 1, "action": "cancel", "input": i} for i in range(10001, 20001)])


@check(20)
def longest_step(server):
    match = server.create(max_ticks=100000000)
    server.refuses(f"POST /matches/{match}/step", {"ticks": 1000001}, 1000000)
    assert server.step(match, 1000000)["tick"] == 1000000
    server.refuses("POST /matches", {"max_ticks": 100000001}, 100000000)


@check(10)
def longest_chain_of_nodes(server):
    def chain(count):
        nodes = {f"n{i}": {"if": "tick > 0", "then": [f"n{i + 1}"]} for i in range(count - 1)}
        nodes[f"n{count - 1}"] = {"do": {"action": "move", "units": "units(worker)", "point": "centre"}}
        return {"graphs": {"chain": {"every": 5, "nodes": nodes}}}
    server.refuses("PUT /bots/longer", chain(4097), 4096)
    match = server.create(players=[{"bot": chain(4096)}, {}])
    server.step(match, 100)
    assert server.value("SELECT count(*) FROM decisions WHERE action_node = 'n4095'") == 20
    assert server.call(f"GET /matches/{match}/units/2/why")["chain"]
    server.call(f"GET /matches/{match}/report")


@check(10)
def most_edges(server):
    nodes = {f"n{i}": {"then": [f"n{j}" for j in range(max(i + 1, 3896), 4096)]} for i in range(4095)}
    server.call("PUT /bots/dense", {"graphs": {"g": {"nodes": {**nodes, "n4095": {"do": {"action": "wait"}}}}}}, 201)
    match = server.create(players=[{"bot": "dense"}, {}])
    server.step(match, 20)
    server.call(f"GET /matches/{match}/report")


@check(10)
def most_rows(server):
    for count in 100000, 100001:
        reply = server.call("POST /sql", {
            "sql": "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < ?) SELECT n FROM r",
            "params": [count]})
        assert (len(reply["rows"]), reply["truncated"]) == (100000, count > 100000)


@check(20)
def many_documents(server):
    shipped = server.count("GET /maps?", "maps")
    for i in range(5000):
        server.call(f"PUT /maps/map{i}", {**ground(8), "about": "a" * 1000}, 201)
    assert server.call("GET /maps")["next"] and server.count("GET /maps?", "maps") == shipped + 5000
    server.refuses("POST /matches", {"map": "mop4999"}, "map4999")


@check(5, 256)
def largest_note(server):
    match = server.create()
    server.call(f"POST /matches/{match}/commands", wait("n" * (16 * MIB - 50)), 201)
    assert len(server.call(f"GET /matches/{match}/inputs")["inputs"][0]["note"]) == 16 * MIB - 50


@check(20, 200)
def match_that_kills_the_service(server):
    """Its units need more memory than there is, a second after its start. It takes a minute, mostly of waiting."""
    def died():
        status = server.wait()[0]
        server.start()
        return status == signal.SIGABRT

    def reasons():
        return [match["pause_reason"] or match["status"] for match in server.call("GET /matches")["matches"]]
    guilty = server.create(clock="realtime", paused=True, map=ground(256), units=spread("worker", player=1))
    server.create(clock="realtime")
    server.call(f"POST /matches/{guilty}/commands", [
        {"player": 1, "action": "move", "faction": True, "x": 250, "y": i, "mode": "interrupt", "tick": 20 + i}
        for i in range(16)], 201)
    server.call(f"PATCH /matches/{guilty}", {"paused": False})
    assert died() and died() and reasons() == ["service_died"] * 2, reasons()
    assert died() and reasons() == ["killed_service", "service_died"], reasons()
    time.sleep(33)
    assert reasons() == ["killed_service", "running"], reasons()
    with open("log") as log:
        assert log.read().count("out of memory") == 3


def run(function, seconds, mebibytes):
    fault = figures = None
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        server = Server(DEBRIEF, seconds, mebibytes)
        try:
            figures = function(server)
        except (AssertionError, OSError, http.client.HTTPException) as error:
            fault = repr(error)
        finally:
            status, usage = server.stop()
    fault = fault or (status and f"the server ended with the status {status}")
    spent = f"{usage.ru_utime + usage.ru_stime:5.1f} s of {seconds:3}"
    print(f"{function.__name__:36} {spent}  {'FAILED: ' + fault if fault else 'ok'}", flush=True)
    if figures:
        print("   ", figures, flush=True)
    return not fault


def picked(word):
    entries = [entry for entry in CHECKS if word and word in entry[0].__name__]
    return entries or sys.exit(f'No check has "{word}" in its name.')


only = (sys.argv[2:] or [""])[0]
chosen = [entry for word in only.split(",") for entry in picked(word)] if only else CHECKS
results = [run(*entry) for entry in CHECKS if entry in chosen]
sys.exit(0 if all(results) else 1)
