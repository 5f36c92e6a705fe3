"""Steps a second of `10v11` through Python, with masks, and the memory that a thousand environments take."""

from __future__ import annotations

import os
import resource
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import debrief.gym  # noqa: F401

ROUNDS, ROUND_STEPS, GAMES = 10, 10000, 64
DOCUMENT: dict[str, Any] = {"id": "debrief/Arena-v0", "document": "10v11"}


def chooser(shape: tuple[int, ...]) -> Callable[[Any], Any]:
    """Draws among the legal choices, from a table so that drawing costs little."""
    draws = np.random.default_rng(1).random((101, *shape), np.float32)
    turns = iter(range(1 << 62))
    return lambda mask: (draws[next(turns) % len(draws)] * mask).argmax(-1)


def measure(title: str, env: Any, games: int) -> float:
    """The time spent choosing counts too."""
    observation, info = env.reset(seed=1)
    choose, rates, start_cpu = chooser(info["action_mask"].shape), [], time.process_time()
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(ROUND_STEPS // games):
            _, _, terminated, truncated, info = env.step(choose(info["action_mask"]))
            if games == 1 and (terminated or truncated):
                _, info = env.reset()
        rates.append(ROUND_STEPS // games * games / (time.perf_counter() - start))
    mean = len(rates) / sum(1 / rate for rate in rates)
    by_cpu = ROUNDS * (ROUND_STEPS // games * games) / (time.process_time() - start_cpu)
    print(f"{title:28} {mean:7.0f} steps/s, worst tenth {min(rates):7.0f}, best {max(rates):7.0f}; {by_cpu:7.0f} in a "
          f"second of processor time; {observation.shape[-1]} numbers for each agent")
    return mean


def main() -> None:
    measure("single", gymnasium.make(**DOCUMENT), 1)
    one = measure(f"vector of {GAMES}, one thread", gymnasium.make_vec(**DOCUMENT, num_envs=GAMES, threads=1), GAMES)
    two = measure(f"vector of {GAMES}, two threads", gymnasium.make_vec(**DOCUMENT, num_envs=GAMES, threads=2), GAMES)
    print(f"two threads are {two / one:.2f} times one, on {len(os.sched_getaffinity(0))} cores")
    envs = gymnasium.make_vec(**DOCUMENT, num_envs=1000)
    info = envs.reset(seed=1)[1]
    choose = chooser(info["action_mask"].shape[1:])
    for _ in range(200):
        info = envs.step(choose(info["action_mask"]))[4]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"1,000 environments, after 200 steps: the whole process has peaked at {peak:.0f} MB")


if __name__ == "__main__":
    main()
