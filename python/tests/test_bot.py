"""Bots, and the traces that their `if` statements leave."""

from __future__ import annotations

import itertools
import traceback
import unittest
from collections.abc import Callable, Iterator
from typing import Any

import debrief
from debrief import traced, walk
from support import FIELD, WithService


class Scout(debrief.Bot):
    turn_ticks = 50

    @traced
    def turn(self) -> None:
        soldier = self.own("soldier")[0]
        if self.tick > 1000:  # late
            self.give_up()
        elif soldier.type == "soldier" and soldier.at[0] < 3:  # set out
            self.order("move", soldier, at=self.note("goal", (9, 2.5)))
        else:
            self.note("foes", self.enemies())
            self.order("stop", self.own("worker"))

    @traced
    def give_up(self) -> None:
        if self.own():
            self.order("resign")


class Sprawl(debrief.Bot):
    turn_ticks = 200

    def turn(self) -> None:
        self.descend(100)
        self.ramble()
        self.order("wait", note="bare")

    @traced
    def descend(self, levels: int) -> None:
        if levels > 0:
            self.descend(levels - 1)
        else:
            self.order("stop", self.own())

    @traced
    def ramble(self) -> None:
        odd: list[Any] = [float("nan"), float("inf"), 10**400, "", "\0\ud800" * 300, None, (-1, 2), object()]
        for value in odd:
            if self.note("odd", value) == value:
                pass
        for count in range(walk.MOST_STEPS):
            if count < 0:
                pass
        self.order("hold", self.own())


class Namesakes(debrief.Bot):
    turn_ticks = 100

    @traced
    def turn(self) -> None:
        if self.own():  # ready
            self.leave()

    @traced
    def leave(self) -> None:
        if self.tick > 1000:  # ready
            self.order("resign")


class Terse(debrief.Bot):
    turn_ticks = 200

    def turn(self) -> None:
        self.order("move", 1, at=self.enemies()[0])
        self.order("attack", [1], target="unit(2)")
        self.order("stop", "units(soldier)")


class Stray(debrief.Bot):
    def turn(self) -> None:
        self.order("stop", self.own())
        self.order("move", self.own(), at=(-1, 2))


class TracedStray(Stray):
    turn = traced(Stray.turn)


class Misspelt(debrief.Bot):
    def turn(self) -> None:
        self.order("stop", self.own("soldier", "wroker"))


class BotTest(WithService):
    def rows(self, sql: str) -> Any:
        return self.client.sql(sql)["rows"]

    def test_if_statements_leave_a_graph_and_its_walks(self) -> None:
        match = self.client.create(**FIELD)
        self.assertEqual(Scout().play(match, 1)["end_reason"], "max_ticks")
        self.assertEqual(self.rows("SELECT node, parent_node, reached, passed, stopped_by FROM bot_nodes"
                                   " JOIN node_coverage USING (node) ORDER BY parent_node, position"),
                         [["turn", None, 4, 4, None], ["give_up.if1", "give_up", 0, 0, None],
                          ["give_up", "late", 0, 0, None], ["late", "turn", 4, 0, "tick > 1000"],
                          ["set out", "turn", 4, 1, "soldier.at[0] < 3"], ["turn.else3", "turn", 3, 3, None]])
        self.assertIn("took turn > set out. At set out, `soldier.type == 'soldier'` held (soldier against soldier); "
                      "`soldier.at[0] < 3` held (it was 2); goal became (9, 2.5); it issued move",
                      match.decision(1)["text"])
        self.assertEqual(self.rows("SELECT DISTINCT value FROM decision_steps WHERE wrote = 'foes'"), [["[2]"]])
        self.assertEqual(self.rows("SELECT count(*) FROM inputs WHERE body LIKE '%\"nodes\"%'"), [[1]])

    def test_branches_of_two_functions_are_two_nodes_though_named_alike(self) -> None:
        Namesakes().play(self.client.create(**FIELD), 1)
        self.assertEqual(self.rows("SELECT node, parent_node, passed FROM bot_nodes JOIN node_coverage USING (node)"
                                   " ORDER BY node"),
                         [["leave", "ready", 2], ["ready", "turn", 2], ["ready 2", "leave", 0], ["turn", None, 2]])

    def test_an_order_takes_ids_expressions_and_a_unit_for_its_point(self) -> None:
        Terse().play(self.client.create(**FIELD), 1)
        self.assertEqual(self.rows("SELECT action, x, target_id, status FROM commands"),
                         [["move", 29, None, "applied"], ["attack", None, 2, "applied"],
                          ["stop", None, None, "applied"]])

    def test_a_refusal_names_the_line_that_gave_the_order(self) -> None:
        place = f"outside .*; ordered in .*test_bot.py, line {Stray.turn.__code__.co_firstlineno + 2} "
        for bot in Stray(), TracedStray():
            self.assertRaisesRegex(debrief.Problem, place, bot.play, self.client.create(**FIELD), 1)

    def test_a_type_that_the_rules_lack_is_an_error(self) -> None:
        self.assertRaisesRegex(ValueError, "no type 'wroker'; .* worker", Misspelt().play,
                               self.client.create(**FIELD), 1)

    def test_no_walk_is_refused_and_no_order_lost_however_odd(self) -> None:
        Sprawl().play(self.client.create(**FIELD), 1)
        self.assertEqual(self.rows("SELECT action, decision_id FROM commands"),
                         [["stop", 1], ["hold", None], ["wait", None]])


def tangle(log: list[object], a: int, b: int = 2, *, c: int = 1) -> object:
    def seen(value: int) -> int:
        if value > 1:
            log.append(value)
        return value

    for step in range(3):
        if seen(a) > seen(b) and (last := step + c) != 2:
            log.append(last)
            continue
        elif 0 < b < step or not seen(c):
            break
        else:
            if a == step:
                return [item for item in log if item]
        try:
            if 6 // (a - b) > 2:
                log.append("far")
        except ZeroDivisionError:
            if c:
                log.append("zero")
    return None


class Base:
    def name(self) -> str:
        return "base"


class Private(Base):
    __mark = "!"

    @traced
    def name(self) -> str:
        if isinstance(self, Private):
            return super().name() + self.__mark
        raise ValueError


class TracingTest(unittest.TestCase):
    def test_a_traced_function_does_what_it_did(self) -> None:
        twin = traced(tangle)
        for is_in_turn, a, b, c in itertools.product([False, True], range(4), range(4), range(3)):
            token = walk.current.set(walk.Turn({}) if is_in_turn else None)
            logs: list[list[object]] = [[], []]
            self.assertEqual((twin(logs[0], a, b, c=c), logs[0]), (tangle(logs[1], a, b, c=c), logs[1]))
            walk.current.reset(token)
        self.assertEqual(twin([], 0), tangle([], 0))

    def test_it_keeps_closures_classes_and_lines(self) -> None:
        total = 0

        @traced
        def add(amount: int) -> None:
            nonlocal total
            if amount > 0:
                total += 6 // (amount - 1)

        add(3)
        self.assertEqual((total, Private().name()), (3, "base!"))
        try:
            add(1)
        except ZeroDivisionError as fault:
            line = traceback.extract_tb(fault.__traceback__)[-1].line
        self.assertEqual(line, "total += 6 // (amount - 1)")

    def test_what_cannot_be_traced_is_refused(self) -> None:
        def lazy() -> Iterator[int]:
            yield 1

        functions: list[Callable[..., Any]] = [lazy, lambda: 1, len, traced(tangle)]
        for function in functions:
            self.assertRaisesRegex(TypeError, "plain `def`", traced, function)
