#!/usr/bin/env python3
"""Trains Stable-Baselines3's PPO on a battle, and compares its win rate with that of random choices.

All agents share one small policy. To PPO each agent is an environment of its own, which gets its side's reward.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

from debrief.arena import Array
from debrief.gym import ArenaEnv, ArenaVectorEnv

GAMES = 64


class Agents(VecEnv):  # type: ignore[misc]
    """A game begins again in the step after its end, so PPO sees one idle step between two episodes."""

    def __init__(self, games: ArenaVectorEnv) -> None:
        self.games = games
        self.agents, features = games.about["agents"], len(games.about["features"])
        super().__init__(games.num_envs * self.agents, gymnasium.spaces.Box(-np.inf, np.inf, (features,)),
                         gymnasium.spaces.Discrete(len(games.about["choices"])))

    def reset(self) -> Array:
        return self.games.reset(seed=0)[0].reshape(self.num_envs, -1)

    def step_async(self, actions: Array) -> None:
        self.actions = actions.reshape(-1, self.agents)

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        seen, rewards, terminated, truncated, _ = self.games.step(self.actions)
        return (seen.reshape(self.num_envs, -1), rewards.repeat(self.agents),
                (terminated | truncated).repeat(self.agents), [{} for _ in range(self.num_envs)])

    def close(self) -> None:
        self.games.close()

    def get_attr(self, *_: Any, **__: Any) -> list[None]:
        """The agents are no Python objects, and so have no attributes, methods or wrappers."""
        return [None] * int(self.num_envs)

    set_attr = env_method = env_is_wrapped = get_attr


def win_rate(env: ArenaEnv, episodes: int, choose: Callable[[Array, Array], Array]) -> float:
    """On seeds that training has not used."""
    wins = 0
    for seed in range(GAMES, GAMES + episodes):
        (seen, info), terminated, truncated = env.reset(seed=seed), False, False
        while not (terminated or truncated):
            seen, _, terminated, truncated, info = env.step(choose(seen, info["action_mask"]))
        wins += info["winner"] == 1
    return wins / episodes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--document", default="5v5", help="the environment (default: %(default)s)")
    parser.add_argument("--minutes", type=float, default=10, help="how long to train (default: %(default)s)")
    parser.add_argument("--episodes", type=int, default=500, help="how many to judge by (default: %(default)s)")
    parser.add_argument("--record", metavar="FILE", help="keep one in a hundred of the trained policy's episodes here")
    options = parser.parse_args()

    torch.set_num_threads(1)
    model = PPO("MlpPolicy", Agents(ArenaVectorEnv(GAMES, options.document)), n_steps=64, batch_size=2048, n_epochs=4,
                learning_rate=1e-3, ent_coef=0.005, seed=0, device="cpu")
    deadline = time.monotonic() + options.minutes * 60
    model.learn(10**12, callback=lambda *_: time.monotonic() < deadline)

    generator = np.random.default_rng(0)
    by_chance = win_rate(ArenaEnv(options.document), options.episodes,
                         lambda _, mask: (generator.random(mask.shape) * mask).argmax(-1))
    trained = win_rate(ArenaEnv(options.document, options.record, 100), options.episodes,
                       lambda seen, _: model.predict(seen, deterministic=True)[0])
    print(f"random legal choices win {by_chance:.1%}; PPO wins {trained:.1%}, after {model.num_timesteps:,} choices")


if __name__ == "__main__":
    main()
