"""`@traced` compiles a function again, with each of its `if` statements as a node of a decision graph."""

from __future__ import annotations

import __future__
import ast
import functools
import inspect
import re
import tokenize
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

from debrief.walk import COMPARISONS, CONDITION_BYTES, NAME_BYTES, Names, Visit, current, cut

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
HOOK = "_debrief_visit"
PRAGMA = re.compile(r"#\s*(noqa|type:|pragma|pylint).*")


@dataclass
class Outline:
    """A function's nodes. A child is a node's name, or the parts of a name that it calls, such as ("self", "build")."""

    root: str
    function: types.FunctionType
    children: dict[str, list[str | tuple[str, ...]]] = field(default_factory=dict)

    def scope(self, node: str) -> str:
        """A branch belongs to its function. Functions of one name, such as a method and its override, are one node."""
        code = self.function.__code__
        return "" if node == self.root else f"{code.co_filename}:{code.co_firstlineno}"

    def name(self, node: str, names: Names) -> str:
        return names.of(self.scope(node), node)

    def callee(self, parts: tuple[str, ...], owner: object) -> Outline | None:
        is_method = len(parts) == 2 and parts[:1] == self.function.__code__.co_varnames[:1]
        found = type(owner) if is_method else self.function.__globals__.get(parts[0])
        for part in parts[1:]:
            found = inspect.getattr_static(found, part, None)
        outline = inspect.getattr_static(found, "debrief_outline", None)
        return outline if isinstance(outline, Outline) else None

    def declare(self, owner: object, names: Names, nodes: dict[str, list[str]]) -> dict[str, list[str]]:
        """Adds these nodes, and those of the traced functions that it calls."""
        lists = [nodes.setdefault(self.name(node, names), []) for node in self.children]
        for listed, children in zip(lists, self.children.values()):
            for child in children:
                if isinstance(child, str):
                    name = self.name(child, names)
                elif callee := self.callee(child, owner):
                    if (name := callee.name(callee.root, names)) not in nodes:
                        callee.declare(owner, names, nodes)
                else:
                    continue
                if name not in listed:
                    listed.append(name)
        return nodes


def dotted(node: ast.expr) -> tuple[str, ...]:
    if isinstance(node, ast.Attribute):
        return (base := dotted(node.value)) and (*base, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else ()


def ask(visit: str, method: str, *arguments: str | ast.expr) -> ast.Call:
    given = [ast.Constant(argument) if isinstance(argument, str) else argument for argument in arguments]
    return ast.Call(ast.Attribute(ast.Name(visit, ast.Load()), method, ast.Load()), given, [])


def conditions(visit: str, test: ast.expr) -> Iterator[ast.expr]:
    """Each operand of an `and` is a step of its own."""
    text = cut(re.sub(r"\bself\.", "", ast.unparse(test)), CONDITION_BYTES)
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        for operand in test.values:
            yield from conditions(visit, operand)
    elif isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]).__name__ in COMPARISONS:
        yield ask(visit, "compare", text, type(test.ops[0]).__name__, test.left, test.comparators[0])
    else:
        yield ask(visit, "check", text, test)


class Rewriter(ast.NodeTransformer):
    """Turns `if TEST: A else: B` into

        with Visit(SCOPE, "f.if1") as visit:
            if visit.check("TEST", TEST): A
        if not visit.passed:
            with Visit(SCOPE, "f.else2"): B

    So the branches are siblings, tried in order, as the children of a JSON bot's node are.
    """

    def __init__(self, outline: Outline, comments: dict[int, str]) -> None:
        self.outline = outline
        self.comments = comments
        self.node = outline.root
        self.count = 0
        outline.children[outline.root] = []

    def leave_alone(self, node: ast.AST) -> ast.AST:
        return node

    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = leave_alone

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        if parts := dotted(call.func):
            self.outline.children[self.node].append(parts)
        return call

    def rewrite(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        module = ast.Module(statements, [])
        self.generic_visit(module)
        return module.body

    def branch(self, kind: str, line: int, test: ast.expr | None, body: list[ast.stmt]) -> tuple[ast.stmt, str]:
        self.count += 1
        parent, visit = self.node, f"{HOOK}_{self.count}"
        node = self.comments.get(line) or f"{cut(self.outline.root, NAME_BYTES - 10)}.{kind}{self.count}"
        if node in self.outline.children:
            node = f"{cut(node, NAME_BYTES - 10)} {self.count}"
        self.outline.children[parent].append(node)
        self.outline.children[node] = []
        self.node = node
        if test:
            steps = list(conditions(visit, self.visit(test)))
            body = [ast.If(ast.BoolOp(ast.And(), steps) if steps[1:] else steps[0], self.rewrite(body), [])]
        else:
            body = self.rewrite(body)
        self.node = parent
        opening = ast.Call(ast.Name(HOOK, ast.Load()), [ast.Constant(self.outline.scope(node)), ast.Constant(node)], [])
        return ast.With([ast.withitem(opening, ast.Name(visit, ast.Store()))], body), visit

    def visit_If(self, given: ast.If) -> list[ast.stmt]:
        first, visit = self.branch("if", given.lineno, given.test, given.body)
        statements, rest = [first], given.orelse
        if len(rest) == 1 and isinstance(rest[0], ast.If) and rest[0].col_offset == given.col_offset:
            rest = self.visit_If(rest[0])
        elif rest:
            rest = [self.branch("else", rest[0].lineno - 1, None, rest)[0]]
        if rest:
            failed = ast.UnaryOp(ast.Not(), ast.Attribute(ast.Name(visit, ast.Load()), "passed", ast.Load()))
            statements.append(ast.If(failed, rest, []))
        return [ast.copy_location(statement, given) for statement in statements]


@functools.lru_cache(maxsize=8)
def comments_in(source: str) -> dict[int, str]:
    """Those that follow code, by their lines."""
    tokens = tokenize.generate_tokens(iter(source.splitlines(keepends=True)).__next__)
    return {token.start[0]: cut(PRAGMA.sub("", token.string).strip("# "), NAME_BYTES)
            for token in tokens if token.type == tokenize.COMMENT and token.line[:token.start[1]].strip()}


def find_code(code: types.CodeType, path: list[str]) -> types.CodeType:
    for name in path:
        code = next(part for part in code.co_consts if isinstance(part, types.CodeType) and part.co_name == name)
    return code


def recompile(outline: Outline) -> types.FunctionType:
    """It is compiled inside a function and a class, which give it its closure and its private names."""
    function, code = outline.function, outline.function.__code__
    source = "".join(inspect.findsource(code)[0])
    definition = next(node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)
                      and min([node.lineno, *(part.lineno for part in node.decorator_list)]) == code.co_firstlineno)
    definition.body = Rewriter(outline, comments_in(source)).rewrite(definition.body)
    owner = (["_"] + function.__qualname__.split("."))[-2].replace("<locals>", "_")
    scope = "pass" if owner in code.co_freevars else f"global {owner}"
    shell: Any = ast.parse(f"def shell({', '.join((HOOK, *code.co_freevars))}):\n {scope}\n class {owner}: pass")
    shell.body[0].body[1].body = [definition]
    flags = code.co_flags & __future__.annotations.compiler_flag
    compiled = compile(ast.fix_missing_locations(shell), code.co_filename, "exec", flags, dont_inherit=True)
    code = find_code(compiled, ["shell", owner, code.co_name])
    cells = {**dict(zip(function.__code__.co_freevars, function.__closure__ or ())), HOOK: types.CellType(Visit)}
    twin = types.FunctionType(code, function.__globals__, None, function.__defaults__,
                              tuple(cells[name] for name in code.co_freevars))
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def traced(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Makes a function a node of a bot's graph, with a node under it for each branch of its `if` statements.

    A comment on a branch's line names it. An outermost traced call is one decision, of a graph with its name.
    """
    lazy = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
    if (not isinstance(function, types.FunctionType) or function.__code__.co_flags & lazy
            or function.__name__ == "<lambda>" or hasattr(function, "__wrapped__")):
        raise TypeError("@traced goes right above a plain `def`, which does not yield")
    outline = Outline(cut(function.__name__, NAME_BYTES), function)
    twin: Callable[Parameters, Result] = recompile(outline)
    scope = outline.scope(outline.root)

    @functools.wraps(function)
    def visit(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        turn = current.get()
        if turn and not turn.open:
            owner = arguments[0] if arguments else None
            turn.begin(outline.root, lambda names: outline.declare(owner, names, {}))
        with Visit(scope, outline.root):
            return twin(*arguments, **keywords)

    setattr(visit, "debrief_outline", outline)
    return visit
