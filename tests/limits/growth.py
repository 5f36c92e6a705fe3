"""Work that would pass its cap if its cost grew faster than its size. `make bench` gives the figures."""
from capped import MIB, Server, check, ground, spread


@check(10, 256)
def all_of_a_long_history(server: Server) -> None:
    match = server.create(map=ground(256), units=spread("soldier", 5000, player=1))
    server.step(match, 30, *[{"player": 1, "action": "move", "faction": True, "x": i, "y": 250, "tick": i}
                             for i in range(1, 31)])
    rows = server.value("SELECT max(last_seq) FROM tape_row")
    assert rows > 500000 and server.count(f"GET /matches/{match}/events?", "events") >= rows


@check(3)
def cancelling_half_of_many_orders(server: Server) -> None:
    match = server.create(map=ground(256), units=spread("worker", 20000, player=1))
    for first in 1, 10001:
        server.step(match, 1, *[{"player": 1, "action": "move", "units": [i], "x": 250, "y": 250}
                                for i in range(first, first + 10000)])
    server.step(match, 1, *[{"player": 1, "action": "cancel", "input": i} for i in range(1, 20001, 2)])
    assert server.value("SELECT count(*) FROM commands WHERE action = 'cancel' AND status = 'applied'") == 10000


@check(4)
def duel_on_the_largest_map(server: Server) -> None:
    match = server.create(map=ground(2048), players=[{"bot": "macro"}, {"bot": "rush"}])
    assert server.step(match, 10000)["tick"] == 10000


@check(8, 256)
def small_commands_among_large_notes(server: Server) -> None:
    """They go into the middle of the table, and are sent again, so each is a search among the notes."""
    first, later = (f"POST /matches/{server.create()}/commands" for _ in range(2))
    for route in [later] + [first] * 64:
        server.call(route, {"player": 1, "action": "wait", "note": "n" * 4 * MIB}, 201)
    keyed = [{"player": 1, "action": "wait", "key": str(key)} for key in range(10000)]
    assert server.call(first, keyed, 201) == server.call(first, keyed, 201)
    server.call("DELETE /matches/1")


@check(30, 256)
def copies_of_large_notes(server: Server) -> None:
    match = server.create()
    for _ in range(40):
        server.call(f"POST /matches/{match}/commands", {"player": 1, "action": "wait", "note": "n" * 8 * MIB}, 201)
    server.step(match, 1)
    fork = server.call(f"POST /matches/{match}/fork", {"tick": 1}, 201)["id"]
    exported = server.call(f"GET /matches/{fork}/export")
    server.call(f"DELETE /matches/{fork}")
    copy = server.call("POST /imports", exported, 201)["matches"][0]["id"]
    assert server.call(f"POST /matches/{copy}/verify")["ok"]
    server.call(f"GET /matches/{copy}/report")
    assert server.value(f"SELECT count(*) FROM inputs WHERE match_id = {copy}") == 40


@check(8, 256)
def small_decisions_among_large_ones(server: Server) -> None:
    def decision(*values: object) -> object:
        steps = [{"node": "n", "depth": 0, "wrote": "w", "value": value} for value in values]
        return {"player": 1, "decision": {"graph": "g", "steps": steps}}
    first, later = server.create(), server.create()
    large = decision(*[list(range(10 ** 9, 10 ** 9 + 50000))] * 4)
    for match in [later] + [first] * 12:
        server.step(match, 1, large)
    for _ in range(5):
        server.step(first, 1, *[decision(1)] * 10000)
    assert server.value("SELECT count(*) FROM decision_steps") == 13 * 4 + 50000
