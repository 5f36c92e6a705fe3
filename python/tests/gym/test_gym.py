"""The Gymnasium environments."""

from __future__ import annotations

import json
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

import debrief
from debrief.arena import Array, run_arena
from debrief.gym import ArenaEnv, ArenaVectorEnv
from support import FIELD, WithFolder

ID = "debrief/Arena-v0"
SHIPPED = "5v5", "10v11", "27v30", "duel"
# Two learners, under fog, out of each other's sight.
MIRROR: debrief.Json = {
    "extends": "5v5", "players": [1, 2],
    "setup": {"fog": True, "max_ticks": 400, "players": [{}, {}],
              "units": [{"type": "recruit", "player": 1, "x": 10, "y": 16},
                        {"type": "recruit", "player": 1, "x": 10, "y": 17},
                        {"type": "recruit", "player": 2, "x": 22, "y": 16}]}}


class Numerate(debrief.Bot):
    turn_ticks = 200

    @debrief.traced
    def turn(self) -> None:
        goal: Any = np.array([9, 5], np.float32)
        if np.float32(3) > 2:
            self.order("move", self.own(), at=self.note("goal", goal))


def legal(generator: np.random.Generator, mask: Array) -> Array:
    choices: Array = (generator.random(mask.shape) * mask).argmax(-1)
    return choices


def play(env: ArenaEnv, seed: int, heeds_mask: bool = True) -> Iterator[tuple[Any, ...]]:
    """Each step of an episode of random choices: the info before it, the choices, and what it gave."""
    generator, info, has_ended = np.random.default_rng(seed), env.reset(seed=seed)[1], False
    while not has_ended:
        choices = legal(generator, info["action_mask"] | (not heeds_mask))
        result = env.step(choices)
        yield (info, choices, *result)
        info, has_ended = result[4], result[2] or result[3]


class GymTest(WithFolder):
    def rows(self, sql: str) -> list[Any]:
        with closing(sqlite3.connect(self.folder / "kept.db")) as db:
            return db.execute(sql).fetchall()

    def test_gymnasium_finds_no_fault_in_a_shipped_one(self) -> None:
        for name in SHIPPED:
            with self.subTest(name), warnings.catch_warnings():
                warnings.simplefilter("error")
                check_env(gymnasium.make(ID, document=name).unwrapped)

    def test_the_vector_form_gives_the_episodes_of_the_single_one(self) -> None:
        native = gymnasium.make_vec(ID, num_envs=3, document="5v5", threads=2)
        plain = gymnasium.make_vec(ID, num_envs=3, vectorization_mode="sync", document="5v5")
        self.assertIsInstance(native, ArenaVectorEnv)
        self.assertEqual(native.metadata["autoreset_mode"], plain.metadata["autoreset_mode"])
        got: Any = native.reset(seed=7)
        np.testing.assert_equal(got, plain.reset(seed=7))
        generator, ends = np.random.default_rng(1), 0
        for _ in range(300):
            choices = legal(generator, got[-1]["action_mask"])
            got = native.step(choices)
            np.testing.assert_equal(got, plain.step(choices))
            ends += (got[2] | got[3]).sum()
        self.assertGreater(ends, 6)

    def test_the_mask_says_which_choices_count_and_the_dead_have_zeros(self) -> None:
        env, dead = ArenaEnv("10v11"), 0
        for before, choices, observation, *_, info in play(env, 1, heeds_mask=False):
            self.assertEqual(info["invalid"], (~before["action_mask"][np.arange(10), choices]).sum())
            self.assertTrue(info["action_mask"][:, 0].all() and observation in env.observation_space)
            self.assertFalse(observation[~info["alive"]].any() or info["action_mask"][~info["alive"], 1:].any())
            np.testing.assert_equal(env.action_masks(), info["action_mask"].ravel())
            dead += (~info["alive"]).sum()
        self.assertGreater(dead, 0)

    def test_a_relative_value_is_the_difference(self) -> None:
        values = [{"value": "x(it)", "relative": True}, "x(it) - x",
                  {"value": "gap(it)", "relative": True}, "gap(it) - gap(self)"]
        for _, _, seen, *_ in play(ArenaEnv({"extends": "5v5", "observe": {"each": "enemies", "values": values}}), 1):
            np.testing.assert_equal(seen[:, ::2], seen[:, 1::2])

    def test_a_kept_episode_verifies_and_has_what_the_learner_saw(self) -> None:
        env = ArenaEnv("5v5", record=self.folder / "kept.db", record_every=2)
        steps = [list(play(env, seed, heeds_mask=False)) for seed in range(3)][2]
        self.assertEqual(self.rows("SELECT name, label FROM matches"), [("episode 0", "5v5"), ("episode 2", "5v5")])
        rewards = [step[3] for step in steps]
        self.assertTrue(any(rewards))
        self.assertEqual(self.rows("SELECT value FROM decision_steps WHERE match_id = 2 AND wrote = 'reward'"
                                   " ORDER BY seq"), [(reward,) for reward in rewards])
        with debrief.serve(self.folder / "kept.db") as client:
            match = client.match(2)
            self.assertTrue(match.verify()["ok"])
            self.assertEqual(match.read()["winner"] or 0, steps[-1][-1]["winner"])
            for count in range(1, len(steps) + 1):
                units = match.state(min(8 * count, match.info["tick"]))["units"]
                worn = 5 * 1.5 - sum(0.5 + unit["hp"] / 50 for unit in units if unit["player"] == 2)
                self.assertAlmostEqual(sum(rewards[:count]), worn + 5 * all(unit["player"] == 1 for unit in units))
            order = next(match.events(view="commands", player=1, action="attack"))
            decision = match.decision(order["decision_id"])
            why = json.dumps(match.why(decision["unit_id"], order["tick"]))
        seen = steps[(order["tick"] - 1) // 8 - 1][2][decision["unit_id"] - 1]
        self.assertIn(f"enemies[0].dx became {round(float(seen[4]), 3):g};", why)
        self.assertRegex(why, r"`may north` held.*At enemies\[\d\].attack, it issued attack")

    def test_no_choice_that_the_mask_allows_in_a_duel_is_refused(self) -> None:
        document = {"extends": "duel", "setup": {"max_ticks": 3000, "players": [{"bank": {"minerals": 400}}, {}]}}
        steps = list(play(ArenaEnv(document, record=self.folder / "kept.db"), 1))
        self.assertEqual((len(steps), steps[-1][4:6]), (150, (False, True)))
        self.assertEqual(self.rows("SELECT count(*), sum(status = 'refused') FROM commands WHERE input_id"),
                         [(sum(step[1][0] > 0 for step in steps), 0)])
        self.assertIn(("soldier",), self.rows("SELECT type FROM units WHERE player = 1"))

    def test_the_vector_form_keeps_episodes_too(self) -> None:
        envs = ArenaVectorEnv(3, {"extends": "5v5", "end": "tick >= 16"}, self.folder / "kept.db", record_every=4)
        envs.reset(seed=1)
        ended = [envs.step(np.ones((3, 5), int))[2].all() for _ in range(8)]
        self.assertEqual(ended, [False, True, False] * 2 + [False, True])
        self.assertEqual(self.rows("SELECT name, tick FROM matches"), [(f"episode {i}", 16) for i in (0, 4, 8)])

    def test_two_sides_play_each_other_each_under_its_own_fog(self) -> None:
        path = self.folder / "mirror.json"
        path.write_text(json.dumps(MIRROR))
        env = ArenaEnv(path, record=self.folder / "kept.db")
        observation, info = env.reset(seed=1)
        names = [feature["name"] for feature in env.about["features"]]
        dx, east, west, attack = names.index("enemies[0].dx"), 4, 5, 6
        self.assertEqual(info["alive"].tolist(), [True, True, True, False])
        self.assertFalse(observation[:, dx].any() or info["action_mask"][:, attack].any())
        self.assertEqual(info["state"][6], 22 / 32)
        while not info["action_mask"][:3, attack].all():
            observation, *_, info = env.step(np.array([east, east, west, 0]))
        self.assertTrue(observation[0, dx] > 0 > observation[2, dx])
        totals, has_ended = np.zeros(2), False
        while not has_ended:
            _, reward, has_ended, _, info = env.step(np.array([attack, attack, attack, 0]))
            totals += info["rewards"]
            self.assertEqual(reward, info["rewards"][0])
        self.assertAlmostEqual(totals[0], 6.5)
        self.assertTrue(0 < totals[1] < 1.5 and info["winner"] == 1)
        self.assertEqual(self.rows("SELECT winner FROM matches"), [(1,)])

    def test_numpy_numbers_do_in_a_document_an_order_and_a_trace(self) -> None:
        self.assertEqual(run_arena({"extends": "5v5", "every": np.int64(4)})["document"]["every"], 4)
        with debrief.serve(self.folder / "b.db") as client:
            Numerate().play(client.create(**FIELD), 1)
            self.assertIn("held (it was 3); goal became (9, 5); it issued move", client.match(1).decision(1)["text"])

    def test_a_vector_form_that_could_not_be_made_closes_quietly(self) -> None:
        envs = ArenaVectorEnv.__new__(ArenaVectorEnv)
        self.assertRaises(debrief.DebriefError, ArenaVectorEnv.__init__, envs, 2, "5v6")
        envs.close()

    def test_misuse_is_an_error(self) -> None:
        env = ArenaEnv({"extends": "5v5", "end": "true"})
        nothing = np.zeros(5, int)
        self.assertRaisesRegex(ValueError, "call reset", env.step, nothing)
        env.reset()
        wrongs = {"0 to 10": nothing + 11, "chose -1": nothing - 1, "shape": nothing[1:], "float64": nothing / 2}
        for words, wrong in wrongs.items():
            self.assertRaisesRegex(ValueError, words, env.step, wrong)
        self.assertTrue(env.step(nothing)[2])
        self.assertRaisesRegex(ValueError, "call reset", env.step, nothing)
        env.close()
        self.assertRaisesRegex(debrief.DebriefError, "closed", env.reset)
        self.assertRaisesRegex(FileNotFoundError, "no such folder", ArenaEnv, "5v5", self.folder / "gone" / "a.db")
        self.assertRaisesRegex(debrief.DebriefError, 'nearest known is "5v5"', run_arena, "5v6")
        self.assertRaisesRegex(debrief.DebriefError, "names another as ./FILE", run_arena, {"extends": "base.json"})
