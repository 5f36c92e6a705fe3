"""A server in the current folder, which the system ends at a cap on its processor time or its memory."""
import concurrent.futures
import copy
import http.client
import json
import os
import resource
import signal
import subprocess
import sys

MIB = 1 << 20
DEBRIEF = os.path.abspath(sys.argv[1])
CHECKS = []


def check(seconds, mebibytes=1024):
    return lambda function: CHECKS.append((function, seconds, mebibytes))


def cap(seconds, mebibytes):
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB, mebibytes * MIB))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Server:
    def __init__(self, debrief, seconds, mebibytes):
        self.debrief, self.seconds, self.mebibytes = debrief, seconds, mebibytes
        self.start()

    def start(self):
        with open("log", "ab") as log:
            self.process = subprocess.Popen(
                [self.debrief, "serve", "--listen", "127.0.0.1:0", "--sync", "normal", "--token-file", "token",
                 "--quiet"], stdout=subprocess.PIPE, stderr=log, preexec_fn=lambda: cap(self.seconds, self.mebibytes))
        self.port = int(self.process.stdout.readline().rsplit(b":", 1)[1])
        with open("token") as file:
            self.token = file.read().strip()

    def wait(self):
        """Gives the status with which it ended, and what it used."""
        return os.wait4(self.process.pid, 0)[1:]

    def stop(self):
        os.kill(self.process.pid, signal.SIGTERM)
        return self.wait()

    def restart(self):
        assert self.stop()[0] == 0
        self.start()

    def as_seat(self, match, player):
        seat = copy.copy(self)
        seat.token = match["players"][player - 1]["token"]
        return seat

    def begin(self, route, body=None, length=None, connection=None):
        """Sends a request, and gives its connection. With a `length`, that is what the request declares."""
        method, path = route.split()
        if isinstance(body, (dict, list)):
            body = json.dumps(body, separators=(",", ":")).encode()
        connection = connection or http.client.HTTPConnection("127.0.0.1", self.port, timeout=600, blocksize=MIB)
        headers = {"Authorization": "Bearer " + self.token, **({"Content-Length": length} if length else {})}
        connection.request(method, path if path in ("/healthz", "/metrics") else "/api/v1" + path, body, headers)
        return connection

    def send(self, route, body=None, length=None):
        connection = self.begin(route, body, length)
        reply = connection.getresponse()
        text = reply.read()
        connection.close()
        return reply, text

    def call(self, route, body=None, status=200, length=None):
        reply, text = self.send(route, body, length)
        assert reply.status == status, f"{route}: {reply.status} {text[:300]}"
        return json.loads(text) if "json" in reply.getheader("Content-Type", "") else text

    def refuses(self, route, body, limit, status=422, length=None):
        problem = self.call(route, body, status, length)
        assert str(limit) in problem["detail"], problem

    def count(self, route, member, after=0):
        """The items on all the pages of a list."""
        count = 0
        while after is not None:
            page = self.call(f"{route}after={after}")
            count, after = count + len(page[member]), page["next"]
        return count

    def create(self, **setup):
        return self.call("POST /matches", {"seed": 1, "victory": "none", **setup}, 201)["id"]

    def step(self, match, ticks, *commands):
        return self.call(f"POST /matches/{match}/step", {"ticks": ticks, "commands": commands})

    def value(self, sql):
        return self.call("POST /sql", {"sql": sql})["rows"][0][0]


def at_once(count, function):
    with concurrent.futures.ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: function(), range(count)))


def ground(side):
    return {"width": side, "height": side}


def spread(kind, count=50000, gap=1, **more):
    return [{"type": kind, "x": i % 224 * gap + 0.5, "y": i // 224 * gap + 0.5, **more} for i in range(count)]
