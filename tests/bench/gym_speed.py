"""Steps a second of `10v11` through Python, with masks, and the memory that a thousand environments take."""

from __future__ import annotations

import os
import resource
import time
from collections.abc import Callable, Iterator
from statistics import harmonic_mean
from typing import Any

import gymnasium
import numpy as np

import debrief.gym  # noqa: F401

ROUNDS, ROUND_STEPS, GAMES = 20, 3200, 64
DOCUMENT: dict[str, Any] = {"id": "debrief/Arena-v0", "document": "10v11"}


def chooser(shape: tuple[int, ...]) -> Callable[[Any], Any]:
    """Draws among the legal choices, from a table so that drawing costs little."""
    draws = np.random.default_rng(1).random((101, *shape), np.float32)
    turns = iter(range(1 << 62))
    return lambda mask: (draws[next(turns) % len(draws)] * mask).argmax(-1)


def rounds(env: Any, games: int) -> Iterator[float]:
    """The steps a second of each round. The time spent choosing counts too."""
    info = env.reset(seed=1)[1]
    choose = chooser(info["action_mask"].shape)
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(ROUND_STEPS // games):
            _, _, terminated, truncated, info = env.step(choose(info["action_mask"]))
            if games == 1 and (terminated or truncated):
                _, info = env.reset()
        yield ROUND_STEPS // games * games / (time.perf_counter() - start)


def main() -> None:
    single = gymnasium.make(**DOCUMENT)
    print(f"{single.reset()[0].shape[-1]} numbers for each agent")
    forms = {"single": rounds(single, 1)}
    for threads in 1, 2:
        forms[f"vector of {GAMES}, threads={threads}"] = rounds(
            gymnasium.make_vec(**DOCUMENT, num_envs=GAMES, threads=threads), GAMES)
    # The forms take turns, so that a machine whose speed drifts treats them alike.
    rates = list(zip(*zip(*forms.values())))
    for title, own in zip(forms, rates):
        print(f"{title:28} {harmonic_mean(own):7.0f} steps/s; slowest round {min(own):7.0f}, best {max(own):7.0f}")
    gain = harmonic_mean(rates[2]) / harmonic_mean(rates[1])
    print(f"two threads are {gain:.2f} times one, on {len(os.sched_getaffinity(0))} cores")
    envs = gymnasium.make_vec(**DOCUMENT, num_envs=1000)
    info = envs.reset(seed=1)[1]
    choose = chooser(info["action_mask"].shape[1:])
    for _ in range(200):
        info = envs.step(choose(info["action_mask"]))[4]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"1,000 environments, after 200 steps: the whole process has peaked at {peak:.0f} MB")


if __name__ == "__main__":
    main()
