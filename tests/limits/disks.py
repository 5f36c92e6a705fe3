"""Checks on disks and files. Those that measure compare processor times, and print them."""
import contextlib
import json
import os
import resource
import sqlite3
import statistics
import subprocess
import time

from capped import DEBRIEF, MIB, Server, cap, check, ground, spread


def timed(*words):
    """Runs a subcommand, and gives the processor time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    outcome = subprocess.run([DEBRIEF, *words], capture_output=True, text=True, preexec_fn=lambda: cap(300, 1024))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert outcome.returncode == 0, outcome
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds_used(server):
    """The processor time of the server's threads, also those that have ended."""
    return time.clock_gettime(~server.process.pid << 3 | 2)  # as clock_getcpuclockid makes it


@contextlib.contextmanager
def small_disk(mebibytes):
    """A file system of its own, in a namespace. Gives a program that is `debrief` on it, and a path to it."""
    os.mkdir("disk")
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c",
                           f"mount -t tmpfs -o size={mebibytes}m none disk && echo && cat"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline(), "this check needs user namespaces"
        with open("on-disk", "w") as file:
            file.write(f'#!/bin/sh\nexec nsenter --target {holder.pid} --user --mount --preserve-credentials --wd'
                       f' "{DEBRIEF}" "$@" --db disk/a.db\n')
        os.chmod("on-disk", 0o755)
        yield "./on-disk", f"/proc/{holder.pid}/cwd/disk"


def free_bytes(folder):
    disk = os.statvfs(folder)
    return disk.f_bavail * disk.f_frsize


def take_the_rest(folder):
    with contextlib.suppress(OSError), open(folder + "/filler", "ab", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    assert not free_bytes(folder)


def record_until_full(server):
    matches = []
    while (made := server.send("POST /matches", {"players": [{"bot": "macro"}, {"bot": "macro"}]}))[0].status == 201:
        matches.append(json.loads(made[1])["id"])
        if server.send(f"POST /matches/{matches[-1]}/step", {"ticks": 8000})[0].status == 507:
            break
    return matches


@check(5)
def full_disk_is_emptied(_):
    """The service fills it, and another program takes the last bytes: while it runs, and again while it is down."""
    with small_disk(24) as (program, folder):
        server = Server(program, 60, 1024)
        try:
            matches = record_until_full(server)
            take_the_rest(folder)
            assert server.call("GET /healthz")["status"] == "disk_full"
            server.call(f"DELETE /matches/{matches.pop(0)}")
            assert server.call("GET /healthz")["status"] == "ok"
            matches += record_until_full(server)
            server.stop()
            take_the_rest(folder)
            server.start()
            server.call(f"DELETE /matches/{matches.pop(0)}")
            assert server.value("SELECT count(*) FROM match_row WHERE hidden") == 0
        finally:
            server.stop()
        for words in ["matches"], ["delete", *map(str, matches[1:])], ["compact"]:
            take_the_rest(folder)
            assert subprocess.run([program, *words], stdout=subprocess.DEVNULL).returncode == 0, words
        assert free_bytes(folder) > 12 * MIB
        assert subprocess.run([program, "verify", "--all"], stdout=subprocess.DEVNULL).returncode == 0


@check(90)
def deleting_is_flat(server):
    """Each match has documents of its own, as those with seeds or maps of their own do."""
    count, costs = 0, []
    for size in 500, 5000:
        while count < size:
            count += 1
            last = server.create(seed=count, map={**ground(8), "about": f"{size} {count}"})
        before = seconds_used(server)
        for match in range(last - 399, last + 1, 2):
            server.call(f"DELETE /matches/{match}")
        costs.append((seconds_used(server) - before) / 200)
        count -= 200
    print(f"  a delete: {costs[0] * 1000:.2f} ms among 500, {costs[1] * 1000:.2f} ms among 5,000")
    assert costs[1] < 1.5 * costs[0], costs


def imports_faster(what, *playing, runs=1):
    played = statistics.median(timed(*playing, "--db", f"played{run}.db") for run in range(runs))
    timed("export", "--all", "-o", "export.db", "--db", "played0.db")
    imported = statistics.median(timed("import", "export.db", "--db", f"imported{run}.db") for run in range(runs))
    print(f"  {what}: played in {played:.2f} s, imported in {imported:.2f} s")
    assert imported < played


@check(5)
def import_of_idle_units(_):
    with open("idle.json", "w") as file:
        json.dump({"seed": 1, "victory": "none", "max_ticks": 100000, "map": ground(512), "players": [{}, {}],
                   "units": spread("soldier", 20000, 2, player=1)}, file)
    imports_faster("20,000 idle units, 100,000 ticks", "run", "--setup", "idle.json")


@check(5)
def import_of_duels(_):
    imports_faster("20 duels", "tournament", "--bots", "rush,macro", "--jobs", "1")


@check(5)
def import_of_a_battle(_):
    units = [{**unit, "player": 1 + i % 2} for i, unit in enumerate(spread("soldier", 2000, 2))]
    with open("battle.json", "w") as file:
        json.dump({"seed": 1, "max_ticks": 3000, "map": ground(512), "players": [{}, {}], "units": units}, file)
    imports_faster("a battle of 2,000", "run", "--setup", "battle.json", runs=9)


def zstd(*flags, data):
    return subprocess.run(["zstd", *flags], input=data, stdout=subprocess.PIPE, check=True).stdout


def with_chunks_changed(server, match, change):
    """The match's export, as it is once each chunk of its tape has been through `change`."""
    with open("changed.db", "wb") as file:
        file.write(server.call(f"GET /matches/{match}/export"))
    with contextlib.closing(sqlite3.connect("changed.db", isolation_level=None)) as database:
        for row, frame in database.execute("SELECT rowid, bytes FROM tape_row").fetchall():
            chunk = change(zstd("-d", data=frame))
            database.execute("UPDATE tape_row SET bytes = ? WHERE rowid = ?",
                             (zstd(f"--stream-size={len(chunk)}", data=chunk), row))
    with open("changed.db", "rb") as file:
        return file.read()


@check(15)
def import_of_a_small_file_that_asks_much(server):
    """A tick lists one table 100,000,000 times. Or it is well formed, and frees a million rows that were free."""
    match = server.create(map=ground(8), players=[{}], max_ticks=100000, units=spread("soldier", 1, player=1))
    server.step(match, 512 * 6 - 1)
    server.refuses("POST /imports", with_chunks_changed(
        server, match, lambda chunk: chunk[:-1] + b"\1\0" * 100000000 + b"\0"), "make no sense", 400)

    def make_busy(chunk):
        if not chunk.endswith(b"\0\0" * 100):
            return chunk
        return chunk[:-200] + (b"\0" + chunk[:1] + b"\1\0" * 1000000 + b"\0\0") * 100
    server.refuses("POST /imports", with_chunks_changed(server, match, make_busy), "longer to check")
