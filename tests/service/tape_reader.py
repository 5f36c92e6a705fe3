"""Reads a tape by docs/format.md alone, and prints the units of a tick: tape_reader.py FILE MATCH TICK."""
import sqlite3
import subprocess
import sys


def chunk_for(path, match, tick):
    db = sqlite3.connect(path)
    start, = db.execute("SELECT chunk_tick FROM tape_row WHERE match_id = ? AND ? BETWEEN first_tick AND last_tick",
                        (match, tick)).fetchone()
    rows = db.execute("SELECT bytes FROM tape_row WHERE match_id = ? AND chunk_tick = ? ORDER BY first_tick",
                      (match, start))
    frames = b"".join(row[0] for row in rows)
    return start, iter(subprocess.run(["zstd", "-d"], input=frames, stdout=subprocess.PIPE, check=True).stdout)


def number(data):
    byte = next(data)
    return byte if byte < 128 else byte - 128 + (number(data) << 7)


def name(data):
    return bytes(next(data) for _ in range(number(data))).decode()


def read_rows(data, is_first, columns, rows):
    slot, cells = -1, [0] * len(columns)
    while gap := number(data):
        slot += gap
        mask = number(data)
        cells, velocities = rows.setdefault(slot, (list(cells) if is_first else [0] * len(columns), {}))
        for column, (_, moves) in enumerate(columns):
            if mask >> column & 1:
                folded = number(data)
                difference = folded >> 1 ^ -(folded & 1)
                cells[column] += difference
                if moves:
                    velocities[column] = velocities.get(column, 0) + difference
        if mask & 1:
            velocities.clear()
        if not mask:
            del rows[slot]


def main(path, match, tick):
    start, data = chunk_for(path, match, tick)
    tables = [(name(data), [(name(data), number(data)) for _ in range(number(data))], {}) for _ in range(number(data))]
    for now in range(start, tick + 1):
        number(data)
        for _, _, rows in tables:
            for cells, velocities in rows.values():
                for column, velocity in velocities.items():
                    cells[column] += velocity
        while table := number(data):
            read_rows(data, now == start, *tables[table - 1][1:])
    columns, rows = next(table[1:] for table in tables if table[0] == "units")
    units = [dict(zip((column for column, _ in columns), cells)) for cells, _ in rows.values()]
    for unit in sorted(units, key=lambda unit: unit["id"]):
        print(unit["id"], unit["x"], unit["y"], unit["hp"])


main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
