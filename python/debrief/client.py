"""The REST API. A method takes its route's members and parameters as keywords, and gives its JSON."""

from __future__ import annotations

import json
import os
import urllib.parse
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from debrief.transport import DebriefError, Json, Transport, Unreachable, spelled

Kind = Literal["rules", "maps", "bots"]
ROOT = "/api/v1"


def keyed(commands: Json | Iterable[Json]) -> Json | list[Json]:
    """A command with a key acts once, however often it is sent."""
    if isinstance(commands, dict):
        return {**commands, "key": commands.get("key") or uuid.uuid4().hex}
    return [{**command, "key": command.get("key") or uuid.uuid4().hex} for command in commands]


def segment(name: str) -> str:
    return urllib.parse.quote(name, safe="")


class Client:
    """A service. The address and the token default to DEBRIEF_URL and DEBRIEF_TOKEN.

    A request that is harmless to repeat is sent up to `retries` more times, if it gets no reply or the service is busy.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, retries: int = 5,
                 timeout: float | None = None) -> None:
        self.url = url or os.environ.get("DEBRIEF_URL") or "http://127.0.0.1:8080"
        self.transport = Transport(self.url, token or os.environ.get("DEBRIEF_TOKEN"), retries, timeout)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.transport.close()

    def get(self, path: str, /, **query: Any) -> Json:
        """Any path under /api/v1."""
        return self.transport.call("GET", ROOT + path, query, None, True)

    def send(self, method: str, path: str, body: object = None, *, repeats: bool = False) -> Json:
        return self.transport.call(method, ROOT + path, {}, body, repeats)

    def pages(self, path: str, member: str, query: Json) -> Iterator[Any]:
        while True:
            page = self.get(path, **query)
            yield from page[member]
            if page["next"] is None:
                return
            query = {**query, "after": page["next"]}

    def create(self, **setup: Any) -> Match:
        info = self.send("POST", "/matches", spelled(setup))
        return Match(self, info["id"], info)

    def match(self, id: int | None = None) -> Match:
        """By default the one that DEBRIEF_MATCH names. It sends no request."""
        if id is None and "DEBRIEF_MATCH" not in os.environ:
            raise DebriefError("name a match, or run this as a bot: debrief run --bots 'mine=exec:COMMAND,rush'")
        return Match(self, int(os.environ["DEBRIEF_MATCH"]) if id is None else id)

    def matches(self, **query: Any) -> Iterator[Match]:
        return (Match(self, info["id"], info) for info in self.pages("/matches", "matches", query))

    def import_file(self, path: str | os.PathLike[str]) -> Json:
        with open(path, "rb") as file, self.transport.apart("POST", ROOT + "/imports", {}, file) as response:
            reply: Json = json.load(response)
        return reply

    def standings(self, label: str | None = None) -> Json:
        return self.get("/standings", label=label)

    def sql(self, sql: str, params: Sequence[Any] | Mapping[str, Any] | None = None) -> Json:
        return self.send("POST", "/sql", spelled({"sql": sql, "params": params}), repeats=True)

    def queries(self) -> Json:
        return self.get("/queries")

    def test(self, scenario: Json) -> Json:
        return self.send("POST", "/test", scenario, repeats=True)

    def vocabulary(self) -> Json:
        return self.get("/vocabulary")

    def documents(self, kind: Kind) -> Iterator[Json]:
        return self.pages(f"/{kind}", kind, {})

    def document(self, kind: Kind, name: str, *, resolved: bool = False) -> Json:
        return self.get(f"/{kind}/{segment(name)}", resolved=resolved)

    def put_document(self, kind: Kind, name: str, document: Json | str) -> Json:
        """A string is sent as it is, as a map file may be."""
        return self.send("PUT", f"/{kind}/{segment(name)}", document, repeats=True)

    def delete_document(self, kind: Kind, name: str) -> Json:
        return self.send("DELETE", f"/{kind}/{segment(name)}")

    def schema(self, name: str) -> Json:
        return self.transport.call("GET", f"/schema/{segment(name)}", {}, None, True)

    def openapi(self) -> Json:
        return self.transport.call("GET", "/openapi.json", {}, None, True)

    def health(self) -> Json:
        return self.transport.call("GET", "/healthz", {}, None, False)

    def metrics(self) -> str:
        return self.transport.fetch("GET", "/metrics", {}, None, True).decode()


class Match:
    """One match. `info` is as it was last created, listed, read or changed, and has the seats' tokens at first."""

    def __init__(self, client: Client, id: int, info: Json | None = None) -> None:
        self.client = client
        self.id = id
        self.info = info or {}
        self.path = f"/matches/{id}"

    def __repr__(self) -> str:
        return f"<Match {self.id} at {self.client.url}>"

    def ask(self, route: str, members: Json) -> Json:
        return self.client.send("POST", f"{self.path}/{route}", spelled(members), repeats=True)

    def read(self) -> Json:
        self.info = self.client.get(self.path)
        return self.info

    def update(self, **changes: Any) -> Json:
        self.info = self.client.send("PATCH", self.path, changes, repeats=True)
        return self.info

    def delete(self) -> Json:
        return self.client.send("DELETE", self.path)

    def setup(self, tick: int | None = None) -> Json:
        return self.client.get(f"{self.path}/setup", tick=tick)

    def send(self, commands: Json | Iterable[Json]) -> Json:
        """One command or decision, or several."""
        return self.client.send("POST", f"{self.path}/commands", keyed(commands), repeats=True)

    def inputs(self, **query: Any) -> Iterator[Json]:
        return self.client.pages(f"{self.path}/inputs", "inputs", query)

    def step(self, ticks: int | None = None, *, to: int | None = None, commands: Json | Iterable[Json] | None = None,
             **members: Any) -> Json:
        """Only a step `to` a tick, with no `until`, is harmless to repeat."""
        body = spelled({"ticks": ticks, "to": to, "commands": None if commands is None else keyed(commands), **members})
        return self.client.send("POST", f"{self.path}/step", body, repeats=to is not None and "until" not in body)

    def state(self, tick: int | None = None, **query: Any) -> Json:
        return self.client.get(f"{self.path}/state", tick=tick, **query)

    def frames(self, **query: Any) -> Iterator[Json]:
        """Whole pages, since each has the `columns` and `names` that its frames need."""
        while True:
            yield (page := self.client.get(f"{self.path}/frames", **query))
            if page["next"] is None:
                return
            query = {**spelled(query), "from": page["next"]}

    def events(self, **query: Any) -> Iterator[Json]:
        return self.client.pages(f"{self.path}/events", "events", query)

    def stream(self, **query: Any) -> Iterator[tuple[str, Json]]:
        """Each event's name and data, up to `end`. A stream that is cut goes on with no gap and no repeat."""
        transport, tries = self.client.transport, 0
        while True:
            try:
                with transport.apart("GET", f"{ROOT}{self.path}/stream", query) as response:
                    for fields in server_events(response):
                        tries = 0
                        yield from ((fields["event"][0], json.loads(data)) for data in fields["data"])
                        query["after"] = fields["id"][0] if "id" in fields else query.get("after")
                        if fields["event"] == ["end"]:
                            return
                raise Unreachable(f"{self.client.url}: the stream was cut")
            except DebriefError as fault:
                tries += 1
                transport.pause_or_raise(fault, tries)

    def why(self, unit: int, tick: int | None = None, **query: Any) -> Json:
        """Ask why not with `not_="attack"`."""
        return self.client.get(f"{self.path}/units/{unit}/why", tick=tick, **query)

    def why_player(self, player: int, not_: str, **query: Any) -> Json:
        return self.client.get(f"{self.path}/players/{player}/why", not_=not_, **query)

    def decision(self, id: int, *, parts: bool = False) -> Json:
        return self.client.get(f"{self.path}/decisions/{id}", parts=parts)

    def eval(self, expression: str, **members: Any) -> Json:
        return self.ask("eval", {"expression": expression, **members})

    def find(self, when: Json | str, **members: Any) -> Json:
        return self.ask("find", {"when": when, **members})

    def odds(self, when: Json | str | None = None, **members: Any) -> Json:
        return self.ask("odds", {"when": when, **members})

    def shrink(self, when: Json | str, **members: Any) -> Json:
        return self.ask("shrink", {"when": when, **members})

    def report(self) -> Json:
        return self.client.get(f"{self.path}/report")

    def verify(self) -> Json:
        return self.ask("verify", {})

    def fork(self, tick: int | None = None, **members: Any) -> Match:
        info = self.client.send("POST", f"{self.path}/fork", spelled({"tick": tick, **members}))
        return Match(self.client, info["id"], info)

    def diff(self, other: Match | int, **query: Any) -> Json:
        return self.client.get(f"{self.path}/diff/{other.id if isinstance(other, Match) else other}", **query)

    def export(self, path: str | os.PathLike[str]) -> None:
        """The file is written whole, or not at all."""
        part = Path(f"{os.fspath(path)}.{uuid.uuid4().hex}.part")
        try:
            with part.open("wb") as file, self.client.transport.apart("GET", f"{ROOT}{self.path}/export", {}) as reply:
                while piece := reply.read(1 << 20):
                    file.write(piece)
                if reply.length:
                    raise Unreachable("the export was cut short")
            os.replace(part, path)
        finally:
            part.unlink(missing_ok=True)


def server_events(lines: Iterable[bytes]) -> Iterator[dict[str, list[str]]]:
    """The fields of each whole event."""
    fields: dict[str, list[str]] = {}
    for line in lines:
        name, _, value = line.decode(errors="replace").rstrip("\n").partition(": ")
        fields.setdefault(name, []).append(value)
        if line == b"\n":
            if "event" in fields:
                yield fields
            fields = {}
