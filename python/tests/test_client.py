"""The client, against the real service."""

from __future__ import annotations

import os
import re
import select
import socket
import socketserver
import subprocess
import threading
from unittest import mock

import debrief
from debrief import installed
from support import FIELD, MOVE, WithService


class Relay(socketserver.ThreadingTCPServer):
    """Passes requests on to a port. It cuts a reply at the first of `cuts` that it holds, once for each."""

    daemon_threads = True

    def __init__(self, port: int, cuts: list[bytes]) -> None:
        class Handler(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                with socket.create_connection(("127.0.0.1", port)) as service:
                    while True:
                        source = select.select([self.request, service], [], [])[0][0]
                        piece = source.recv(1 << 20)
                        at = piece.find(cuts[0]) if cuts and source is service else -1
                        (service if source is self.request else self.request).sendall(piece if at < 0 else piece[:at])
                        if not piece or (at >= 0 and cuts.pop(0)):
                            return

        super().__init__(("127.0.0.1", 0), Handler)


class ClientTest(WithService):
    def through_relay(self, cuts: list[bytes]) -> debrief.Client:
        relay = self.stack.enter_context(Relay(int(self.client.url.rpartition(":")[2]), cuts))
        threading.Thread(target=relay.serve_forever, args=(0.01,)).start()
        self.stack.callback(relay.shutdown)
        return self.stack.enter_context(debrief.Client(f"http://127.0.0.1:{relay.server_address[1]}"))

    def test_it_calls_every_route(self) -> None:
        client = self.client
        match = client.create(**FIELD, players=[{}, {"bot": "random"}], label="a b&c")
        self.assertEqual(match.send(MOVE)["inputs"], [{"id": 1, "tick": 1}])
        self.assertEqual(match.step(100)["tick"], 100)
        self.assertEqual(match.state(tick=0, fields=["x"])["units"][0], {"id": 1, "x": 2})
        self.assertEqual((match.update(name="mine")["name"], match.read()["tick"]), ("mine", 100))
        self.assertEqual(match.setup()["seed"], 1)
        self.assertEqual([given["body"]["x"] for given in match.inputs()], [9])
        self.assertEqual(len(next(match.frames(from_=1, to=3))["frames"]), 3)
        self.assertEqual(next(match.events(view="commands", player=1))["action"], "move")
        self.assertEqual(list(match.stream(to=5))[-1][0], "end")
        self.assertIn("move", match.why(1, tick=5)["summary"])
        self.assertIn("gave the order move", match.why_player(1, "move")["summary"])
        self.assertEqual(match.decision(1, parts=True)["player"], 2)
        self.assertEqual(match.eval("tick", tick=7)["value"], 7)
        self.assertEqual(match.find("tick > 4")["found"][0]["tick"], 5)
        self.assertEqual(match.odds("tick > 4", runs=2, at=[1], to=9)["points"][0]["hits"], 2)
        self.assertEqual(match.shrink({"for": "soldier", "if": "x > 5"})["inputs"], 1)
        self.assertIn("findings", match.report())
        self.assertTrue(match.verify()["ok"])
        fork = match.fork(50)
        self.assertIsNone(match.diff(fork)["divergence"])
        fork.export(self.folder / "fork.db")
        fork.delete()
        self.assertEqual(len(client.import_file(self.folder / "fork.db")["matches"]), 1)
        self.assertEqual([found.id for found in client.matches(label="a b&c")], [1])
        self.assertEqual(client.standings()["matches"], 0)
        self.assertEqual(client.sql("SELECT tick FROM matches WHERE match_id = ?", [match.id])["rows"], [[100]])
        self.assertTrue(client.test({"setup": FIELD, "ticks": 3, "expect": [{"finally": "tick == 3"}]})["ok"])
        self.assertTrue(client.queries()["queries"] and client.vocabulary()["terms"] and client.schema("bot"))
        self.assertEqual(client.health()["version"], debrief.__version__)
        self.check_documents("rules", "skirmish")
        self.check_documents("maps", "duel")
        self.check_documents("bots", "rush")

        routes = {(method.upper(), path) for path, methods in client.openapi()["paths"].items() for method in methods
                  if method != "parameters" and path not in ("/", "/web/{name}", "/metrics")}
        called = set(re.findall(r'requests_total{method="(\w+)",route="(.*?)",status="2', client.metrics()))
        self.assertEqual(routes - called - {("GET", "/openapi.json")}, set())

    def check_documents(self, kind: debrief.client.Kind, base: str) -> None:
        self.client.put_document(kind, "é ?#%", {"extends": base})
        self.assertIn("é ?#%", [document["name"] for document in self.client.documents(kind)])
        self.assertNotIn("extends", self.client.document(kind, "é ?#%", resolved=True))
        self.client.delete_document(kind, "é ?#%")

    def test_a_refusal_is_an_exception_and_a_warning_a_warning(self) -> None:
        match = self.client.create(**FIELD)
        with self.assertRaisesRegex(debrief.Problem, 'nearest known is "move"') as raised:
            match.send([MOVE, {**MOVE, "action": "mvoe"}])
        problem = raised.exception
        self.assertEqual((problem.status, problem.code, problem.pointer), (422, "unknown_name", "/1/action"))
        with self.assertWarnsRegex(debrief.DebriefWarning, "no row has"):
            list(match.events(event="dyed"))

    def test_pages_are_followed_to_the_end(self) -> None:
        match = self.client.create(**{**FIELD, "max_ticks": 3000})
        match.step(2500, commands=[MOVE] * 7)
        self.assertEqual([given["id"] for given in match.inputs(limit=2)], list(range(1, 8)))
        self.assertEqual(list(match.events(limit=3)), list(match.events()))
        pages = list(match.frames(from_=1))
        self.assertGreater(len(pages), 1)
        self.assertEqual([frame["tick"] for page in pages for frame in page["frames"]], list(range(1, 2501)))

    def test_what_is_sent_again_acts_once(self) -> None:
        self.client.create(**FIELD)
        cuts = [b"HTTP", b'"inputs"']
        match = self.through_relay(cuts).match(1)
        self.assertEqual(match.step(to=10, commands=MOVE)["tick"], 10)
        cuts.append(b"HTTP")
        match.send([MOVE])
        self.assertEqual((cuts, len(list(match.inputs()))), ([], 2))

    def test_what_could_act_twice_is_not_sent_again(self) -> None:
        client = self.through_relay([b"HTTP", b"HTTP"])
        self.assertRaises(debrief.Unreachable, client.create, **FIELD)
        self.assertRaises(debrief.Unreachable, client.match(1).step, 10)
        self.assertEqual([match.info["tick"] for match in client.matches()], [10])

    def test_a_stream_that_is_cut_goes_on_and_an_export_leaves_nothing(self) -> None:
        match = self.client.create(**FIELD)
        match.step(200, commands=MOVE)
        cuts = [b'"event":"push"', b"CREATE TABLE"]
        relayed = self.through_relay(cuts).match(1)
        self.assertEqual([data for name, data in relayed.stream() if name == "history"], list(match.events()))
        self.assertRaises(debrief.Unreachable, relayed.export, self.folder / "out")
        self.assertEqual((cuts, list(self.folder.glob("out*"))), ([], []))

    def test_it_finds_the_program_or_says_how_to_get_it(self) -> None:
        self.assertIn(debrief.__version__, subprocess.check_output([installed.program(), "--version"], text=True))
        with mock.patch.dict(os.environ, DEBRIEF="", PATH=str(self.folder)):
            self.assertRaisesRegex(debrief.NotInstalled, "make install", installed.program)
        self.assertRaisesRegex(debrief.NotInstalled, "lib/debrief", installed.library, "nothing.so")
