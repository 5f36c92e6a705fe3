#!/usr/bin/env python3
"""turn.py FOLDER FILE... writes each scenario as it is, mirrored, and turned by a quarter and by a half.

An expectation must name its places with at(x, y), which is turned with the rest.
"""

import json
import pathlib
import re
import sys

TURNS = {
    "plain": lambda x, y, width, height: (x, y),
    "mirrored": lambda x, y, width, height: (width - x, y),
    "quarter": lambda x, y, width, height: (height - y, x),
    "half": lambda x, y, width, height: (width - x, height - y),
}


def turn_value(value, place):
    if isinstance(value, str):
        return re.sub(
            r"\bat\(([\d.]+), ([\d.]+)\)", lambda at: "at({:g}, {:g})".format(*place(float(at[1]), float(at[2]))), value
        )
    if isinstance(value, list):
        return [turn_value(item, place) for item in value]
    if not isinstance(value, dict):
        return value
    turned = {key: item if key == "rules" else turn_value(item, place) for key, item in value.items()}
    if "x" in value:
        turned["x"], turned["y"] = place(value["x"], value["y"])
    return turned


def turn_scenario(scenario, name):
    ground = scenario["setup"]["map"]
    rows = ground.get("rows") or ["." * ground["width"]] * ground["height"]
    width, height = len(rows[0]), len(rows)
    turned = turn_value(scenario, lambda x, y: TURNS[name](x, y, width, height))
    across, down = (height, width) if name == "quarter" else (width, height)
    tiles = [[""] * across for _ in range(down)]
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            to_x, to_y = TURNS[name](x + 0.5, y + 0.5, width, height)
            tiles[int(to_y)][int(to_x)] = tile
    turned["setup"]["map"].update(width=across, height=down, rows=["".join(row) for row in tiles])
    return turned


for path in map(pathlib.Path, sys.argv[2:]):
    for name in TURNS:
        text = json.dumps(turn_scenario(json.loads(path.read_text()), name))
        (pathlib.Path(sys.argv[1]) / f"{path.stem}.{name}.json").write_text(text)
