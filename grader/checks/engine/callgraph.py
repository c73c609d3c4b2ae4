"""Which top-level functions and classes of some Python files use which others."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from grader.sandbox import statements
from grader.timer import Overrun, cpu_limit

_READING_SECONDS = 2.0
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class CallGraph:
    """Read from the source, by name and across files. Code that does not parse uses nothing."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._uses: defaultdict[str, set[str]] = defaultdict(set)
        self._reached: dict[str, frozenset[str]] = {}
        modules = {part for name in sources for part in name.removesuffix(".py").split("/")}
        with suppress(Overrun), cpu_limit(_READING_SECONDS):
            for source in sources.values():
                self._read(statements(source), set(modules))

    def reached_from(self, function: str) -> frozenset[str]:
        """The other names that `function` uses, directly or through the ones that it uses."""
        if function not in self._reached:
            found: set[str] = set()
            pending = [function]
            while pending:
                new = self._uses.get(pending.pop(), set()) - found
                found |= new
                pending += new
            self._reached[function] = frozenset(found - {function})
        return self._reached[function]

    def _read(self, body: Collection[object], modules: set[str]) -> None:
        for statement in body:
            match statement:
                case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                    for alias in aliases:
                        original = alias.name.rpartition(".")[2]
                        if alias.asname and original in modules:
                            modules.add(alias.asname)
                        elif alias.asname:
                            self._uses[alias.asname].add(original)
                case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                    self._uses[name].update(_free_names(statement, modules))


def _free_names(node: ast.AST, modules: Collection[str]) -> Iterator[str]:
    """The names that a definition reads and does not bind, and the `f` of each `module.f`."""
    if isinstance(node, ast.ClassDef):
        for part in (*node.bases, *node.body):
            yield from _free_names(part, modules)
        return
    read: set[str] = set()
    bound: set[str] = set()
    for each in ast.walk(node):
        if isinstance(each, ast.Name):
            (read if isinstance(each.ctx, ast.Load) else bound).add(each.id)
        elif isinstance(each, ast.Attribute):
            if getattr(each.value, "id", getattr(each.value, "attr", None)) in modules:
                yield each.attr
        elif isinstance(each, ast.arg):
            bound.add(each.arg)
        elif isinstance(each, _Function) and each is not node:
            bound.add(each.name)
    yield from read - bound
