"""Requests to a service, and what can go wrong with them."""

from __future__ import annotations

import http.client
import json
import select
import socket
import threading
import time
import urllib.parse
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import IO, Any

Json = dict[str, Any]


class DebriefError(Exception):
    """The base of this package's errors."""


class Problem(DebriefError):
    """A refusal. `code` is stable, `detail` says how to mend it, and `pointer` finds the value at fault."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem)
        self.status: int = problem["status"]
        self.code: str = problem["code"]
        self.detail: str = problem["detail"]
        self.pointer: str | None = problem.get("pointer")

    def __str__(self) -> str:
        return f"{self.detail} (at {self.pointer})" if self.pointer else self.detail


class Unreachable(DebriefError, ConnectionError):
    """No whole reply came, so the request may or may not have happened."""


class DebriefWarning(UserWarning):
    """The service took a request that is almost surely a mistake."""


def parameter(value: object) -> str:
    """A list is joined by commas, and a truth is spelled as in JSON."""
    if isinstance(value, (list, tuple)):
        return ",".join(map(parameter, value))
    return json.dumps(value) if isinstance(value, bool) else str(value)


def plain(value: Any) -> Any:
    """For `json.dumps`: NumPy's numbers and arrays, as Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"JSON cannot hold {value!r}")
    return value.tolist()


def spelled(members: Mapping[str, Any]) -> Json:
    """Leaves out what is None, and turns `from_` into `from`."""
    return {key.removesuffix("_"): value for key, value in members.items() if value is not None}


def refusal(status: int, body: bytes) -> Problem:
    """A proxy may refuse in words of its own."""
    try:
        return Problem(json.loads(body))
    except (ValueError, KeyError, TypeError):
        return Problem({"status": status, "code": "http", "detail": f"HTTP {status}: {body[:200]!r}"})


def is_readable(link: socket.socket | None) -> bool:
    watch = select.poll()
    if link:
        watch.register(link, select.POLLIN)
    return bool(watch.poll(0))


class Transport:
    """Each thread has a connection of its own, which is kept open."""

    def __init__(self, url: str, token: str | None, retries: int, timeout: float | None) -> None:
        self.url = url
        self.address = urllib.parse.urlsplit(url)
        if self.address.scheme not in ("http", "https"):
            raise ValueError(f"{url!r} is no address such as http://127.0.0.1:8080")
        self.headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self.retries = retries
        self.timeout = timeout
        self.local = threading.local()

    def connect(self) -> http.client.HTTPConnection:
        if self.address.scheme == "https":
            return http.client.HTTPSConnection(self.address.netloc, timeout=self.timeout)
        return http.client.HTTPConnection(self.address.netloc, timeout=self.timeout)

    def kept(self) -> http.client.HTTPConnection:
        """One that the service has closed meanwhile is readable, and is dropped before anything is sent on it."""
        if not hasattr(self.local, "connection"):
            self.local.connection = self.connect()
        connection: http.client.HTTPConnection = self.local.connection
        if is_readable(connection.sock):
            connection.close()
        return connection

    def close(self) -> None:
        self.kept().close()

    @contextmanager
    def exchange(self, connection: http.client.HTTPConnection, method: str, path: str, query: Mapping[str, Any],
                 body: bytes | IO[bytes] | None = None) -> Iterator[http.client.HTTPResponse]:
        fields = urllib.parse.urlencode({key: parameter(value) for key, value in spelled(query).items()})
        try:
            connection.request(method, self.address.path.rstrip("/") + path + (fields and "?" + fields), body,
                               self.headers)
            response = connection.getresponse()
            if response.status >= 300:
                raise refusal(response.status, response.read())
            yield response
        except BaseException as fault:
            connection.close()
            if isinstance(fault, (OSError, http.client.HTTPException)):
                raise Unreachable(f"{self.url}: {fault}") from fault
            raise

    @contextmanager
    def apart(self, method: str, path: str, query: Mapping[str, Any],
              body: IO[bytes] | None = None) -> Iterator[http.client.HTTPResponse]:
        """For a file or a stream: it has a connection to itself, and is sent once."""
        with closing(self.connect()) as connection, self.exchange(connection, method, path, query, body) as response:
            yield response

    def pause_or_raise(self, fault: DebriefError, tries: int) -> None:
        may_pass = isinstance(fault, Unreachable) or (isinstance(fault, Problem) and 502 <= fault.status <= 504)
        if not may_pass or tries > self.retries:
            raise fault
        time.sleep(min(0.05 * 2**tries, 5))

    def fetch(self, method: str, path: str, query: Mapping[str, Any], body: bytes | None, repeats: bool) -> bytes:
        """A request that `repeats` is harmless to send twice."""
        tries = 0
        while True:
            try:
                with self.exchange(self.kept(), method, path, query, body) as response:
                    return response.read()
            except DebriefError as fault:
                tries += 1
                if not repeats:
                    raise
                self.pause_or_raise(fault, tries)

    def call(self, method: str, path: str, query: Mapping[str, Any], body: object, repeats: bool) -> Json:
        text = body if body is None or isinstance(body, str) else json.dumps(body, allow_nan=False, default=plain)
        reply: Json = json.loads(self.fetch(method, path, query, None if text is None else text.encode(), repeats))
        for warning in reply.get("warnings", []):
            warnings.warn(warning["detail"], DebriefWarning, stacklevel=4)
        return reply
