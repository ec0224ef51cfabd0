"""Which statements of a notebook a function relies on, so that it can be made again without it."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
#: A name that one of these sets may keep its earlier value.
_BRANCHES = ast.If | ast.For | ast.While | ast.Try | ast.Match
#: IPython's magics that run their text among the notebook's own names.
_MAGICS = ("time", "capture", "prun", "debug")


class Statement(NamedTuple):
    cell: int
    node: ast.stmt


def in_python(cell: str) -> str:
    """A cell from IPython's history, with the code that a magic such as %%time holds as text."""
    lines = cell.split("\n")
    for node in reversed(parsed(cell)):
        match getattr(node, "value", None):
            case ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                [ast.Constant(magic), *_, ast.Constant(str(text))],
            ) if magic in _MAGICS:
                from IPython.core.inputtransformer2 import TransformerManager

                transformer: Any = TransformerManager
                code = in_python(transformer().transform_cell(text)).rstrip("\n")
                names = "".join(f"{ast.unparse(name)} = " for name in getattr(node, "targets", []))
                lines[node.lineno - 1 : node.end_lineno] = [names + code]
    python = "\n".join(lines)
    return python if parsed(python) else cell


@lru_cache(maxsize=1024)
def parsed(cell: str) -> list[ast.stmt]:
    """A cell that is not Python never ran, so it has no statements."""
    try:
        return ast.parse(cell).body
    except (SyntaxError, ValueError, RecursionError):
        return []


def relied_on(cells: Sequence[str], names: Iterable[str]) -> list[Statement]:
    """The statements that give the `names` the values that they have after the last cell."""
    statements = [Statement(n, node) for n, cell in enumerate(cells) for node in parsed(cell)]
    stored = [names_set(each.node) for each in statements]
    imports = (n for n, each in enumerate(statements) if isinstance(each.node, ast.Import))
    modules = {name for place in imports for name in stored[place]}
    changed = [set(_changed(each.node)) - modules for each in statements]
    end = len(statements)
    kept, wanted = set(), [(name, end) for name in names]
    while wanted:
        name, before = wanted.pop()
        for place in reversed(range(before)):
            node = statements[place].node
            if place not in kept and {name, "*"} & (stored[place] | changed[place]):
                kept.add(place)
                # A function looks its names up when it is called, which is after every cell.
                wanted += [(used, end if late else place) for used, late in _reads(node)]
            if name in stored[place] and not isinstance(node, _BRANCHES):
                break
    return [statements[place] for place in sorted(kept)]


def made_again(cells: Sequence[str], expression: str) -> Any:
    """The value of an `expression` after the `cells`. Only what it relies on is run."""
    cells = [*cells, expression]
    for number, cell in enumerate(cells):  # so that the functions have a source, as in a notebook
        linecache.cache[f"cell {number}"] = (len(cell), None, cell.splitlines(True), "")
    scope: dict[str, Any] = {"__name__": "__main__"}
    to_run = relied_on(cells, names_read(ast.parse(expression)))
    for _ in range(2):  # cells are run in any order, so one may need what a later one makes
        to_run = [statement for statement in to_run if not _runs(statement, scope)]
    return eval(compile(expression, f"cell {len(cells) - 1}", "eval"), scope)


def _runs(statement: Statement, scope: dict[str, Any]) -> bool:
    with suppress(Exception):
        module = ast.Module([statement.node], [])
        exec(compile(module, f"cell {statement.cell}", "exec", dont_inherit=True), scope)
        return True
    return False


def names_read(node: ast.AST) -> set[str]:
    """The notebook's names that some code reads."""
    return {name for name, _ in _reads(node)}


def names_set(node: ast.AST) -> set[str]:
    """The names that some code binds in the scope where it stands."""
    match node:
        case ast.Name(name, ast.Store()) | ast.ClassDef(name):
            return {name}
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            return {name}
        case ast.alias(name, alias):
            return {alias or name.partition(".")[0]}
        case _ if isinstance(node, ast.Lambda | _COMPREHENSIONS):
            return set()
    return set().union(*map(names_set, ast.iter_child_nodes(node)))


def _reads(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each outer name that is read, and whether that is only once a function is called."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield node.id, False
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        yield node.target.id, False
    inner: list[ast.AST] = []
    own: set[str] = set()
    if isinstance(node, _FUNCTIONS):
        inner = [node.body] if isinstance(node, ast.Lambda) else [*node.body]
        own = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        shared = (each.names for each in ast.walk(node) if isinstance(each, ast.Global))
        own = own.union(*map(names_set, inner)).difference(*shared)
    elif isinstance(node, _COMPREHENSIONS):
        inner = list(ast.iter_child_nodes(node))
        own = own.union(*(names_set(loop.target) for loop in node.generators))
        yield from _reads(node.generators[0].iter)
    for child in ast.iter_child_nodes(node):
        for name, late in _reads(child):
            if child not in inner:
                yield name, late
            elif name not in own:
                yield name, late or isinstance(node, _FUNCTIONS)


def _changed(node: ast.AST) -> Iterator[str]:
    """The names whose values a statement alters in place: `seen[0] = 1`, or `seen.add(1)`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) | ast.Subscript(ast.Name(name))))):
            yield name
        case ast.Subscript(value, ctx=ast.Store()) | ast.Attribute(value, ctx=ast.Store()):
            yield from (part.id for part in ast.walk(value) if isinstance(part, ast.Name))
        case _ if not isinstance(node, _FUNCTIONS | ast.ClassDef):
            for child in ast.iter_child_nodes(node):
                yield from _changed(child)
