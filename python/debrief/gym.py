"""Gymnasium environments. Importing this registers `debrief/Arena-v0`, with a native vector form."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

try:
    import gymnasium
    import numpy as np
except ModuleNotFoundError as fault:
    raise ModuleNotFoundError(f"{fault}: debrief.gym needs the extra [gym], or `pip install gymnasium`") from fault
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from debrief.arena import Arenas, Array, Path
from debrief.transport import Json

ENVS_PER_THREAD = 8


def spaces_of(about: Json) -> tuple[spaces.Box, spaces.MultiDiscrete]:
    low, high = (np.array([[far if feature[key] is None else feature[key] for feature in about["features"]]]
                          * about["agents"], np.float32) for key, far in (("low", -np.inf), ("high", np.inf)))
    return spaces.Box(low, high), spaces.MultiDiscrete([len(about["choices"])] * about["agents"])


class ArenaEnv(gymnasium.Env[Array, Array]):
    """`document` is a shipped name, a file or a dict. With `record`, one episode in `record_every` is kept there."""

    metadata: dict[str, Any] = {"render_modes": []}

    def __init__(self, document: Json | Path = "5v5", record: Path | None = None, record_every: int = 1,
                 render_mode: None = None) -> None:
        self.arenas = Arenas(document, 1, record, record_every, 1)
        self.about = self.arenas.about
        self.observation_space, self.action_space = spaces_of(self.about)
        self.rows = {key: array[0] for key, array in self.arenas.shown.items() if array.ndim > 1}

    def info(self) -> Json:
        info = {key: row.copy() for key, row in self.rows.items()}
        info["invalid"], info["winner"] = self.arenas.invalid.item(), self.arenas.winner.item()
        return info

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Array, Json]:
        super().reset(seed=seed)
        self.arenas.begin(0, self.np_random)
        self.arenas.run()
        return self.arenas.features[0].copy(), self.info()

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Json]:
        arenas = self.arenas
        arenas.choose(action, self.action_space.shape)
        arenas.run()
        return (arenas.features[0].copy(), arenas.rewards.item(0), arenas.terminated.item(), arenas.truncated.item(),
                self.info())

    def action_masks(self) -> Array:
        return self.arenas.mask.flatten()

    def close(self) -> None:
        self.arenas.close()


class ArenaVectorEnv(VectorEnv[Array, Array, Array]):
    """All its games are stepped in one call. By default it takes a thread for each core, if it has the games for it."""

    metadata: dict[str, Any] = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1, document: Json | Path = "5v5", record: Path | None = None,
                 record_every: int = 1, threads: int | None = None, render_mode: None = None) -> None:
        if threads is None:
            threads = max(1, min(len(os.sched_getaffinity(0)), num_envs // ENVS_PER_THREAD))
        self.arenas = Arenas(document, num_envs, record, record_every, threads)
        self.about = self.arenas.about
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = spaces_of(self.about)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.generators = [seeding.np_random()[0] for _ in range(num_envs)]

    def info(self) -> Json:
        present = {f"_{key}": np.ones(self.num_envs, bool) for key in self.arenas.shown}
        return {**{key: array.copy() for key, array in self.arenas.shown.items()}, **present}

    def reset(self, *, seed: int | Sequence[int | None] | None = None,
              options: Json | None = None) -> tuple[Array, Json]:
        """As in Gymnasium's own vector forms, game i takes the seed `seed + i`."""
        if options:
            raise ValueError("reset takes no options, and begins all the games again")
        super().reset(seed=seed if isinstance(seed, int) else None)
        seeds = ([None] * self.num_envs if seed is None else seed if isinstance(seed, Sequence)
                 else range(seed, seed + self.num_envs))
        for index, own in zip(range(self.num_envs), seeds, strict=True):
            if own is not None:
                self.generators[index] = seeding.np_random(own)[0]
            self.arenas.begin(index, self.generators[index])
        self.arenas.run()
        return self.arenas.features.copy(), self.info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Json]:
        arenas = self.arenas
        arenas.choose(actions, self.action_space.shape)
        for index in np.flatnonzero((arenas.terminated | arenas.truncated) & ~arenas.resets).tolist():
            arenas.begin(index, self.generators[index])
        arenas.run()
        return (arenas.features.copy(), arenas.rewards[:, 0].copy(), arenas.terminated.copy(), arenas.truncated.copy(),
                self.info())

    def action_masks(self) -> Array:
        return self.arenas.mask.reshape(self.num_envs, -1).copy()

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "arenas"):  # Gymnasium also closes one that could not be made.
            self.arenas.close()


gymnasium.register("debrief/Arena-v0", entry_point="debrief.gym:ArenaEnv",
                   vector_entry_point="debrief.gym:ArenaVectorEnv")
