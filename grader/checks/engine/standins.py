"""Right versions of a student's failing functions, which their callers are checked with.

A stand-in runs in the trusted process, so no reference enters the sandbox.
"""

import ast
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from grader.checks.contracts import UNSTATED, Contract
from grader.checks.engine.callgraph import CallGraph
from grader.checks.references import reference_sources
from grader.course import Topic, borrowed_functions
from grader.sandbox import Fault, LocalProgram, statements
from grader.text import read_text
from grader.timer import Overrun, cpu_limit


class StandInRules:
    """Which functions of a topic, or of those that it imports, may stand in for a check."""

    def __init__(self, topic: Topic, reference: ModuleType, contracts: Mapping[str, Contract]):
        self._reference = reference
        self._contracts = contracts
        self._homes = {name: other.id for name, other in borrowed_functions(topic).items()}
        self._graph = CallGraph(reference_sources(topic))
        stubs = [topic.exercise / name for name in topic.files]
        self._given = {
            node.name
            for stub in filter(Path.is_file, stubs)
            for node in statements(read_text(stub))
            if isinstance(node, ast.FunctionDef | ast.ClassDef)
            and "NotImplementedError" not in ast.unparse(node)
        }

    def allowed(self, caller: str) -> frozenset[str]:
        """The functions that the reference's own `caller` uses, and that do not use it in turn."""
        if caller in self._given:  # or an untouched stub would earn its marks
            return frozenset()
        return frozenset(
            name
            for name in self._graph.reached_from(caller)
            # An object cannot cross into the sandbox, so no class stands in.
            if callable(function := getattr(self._reference, name, None))
            and isinstance(getattr(function, "__wrapped__", function), FunctionType)
            and caller not in self._graph.reached_from(name)
        )

    def callbacks(
        self, functions: Collection[str], seconds: float, used: set[str]
    ) -> dict[str, Callable[..., Any]]:
        """For `Program.stand_in`. Each adds its name to `used` when it is called."""
        program = LocalProgram(self._reference)

        def call(name: str, /, *args: Any, **kwargs: Any) -> tuple[Any, dict[int | str, Any]]:
            used.add(name)
            try:
                with cpu_limit(seconds):
                    reply = program.call(name, args, kwargs)
            except Overrun:
                raise TimeoutError(f"`{name}` does not finish on these arguments") from None
            if isinstance(reply, Fault):
                error = reply.exception
                raise error if isinstance(error, Exception) else ValueError(reply.message)
            return reply.value, dict(reply.changed)

        return {self._path(name): partial(call, name) for name in sorted(functions)}

    def _path(self, name: str) -> str:
        module = self._homes.get(name) or self._contracts.get(name, UNSTATED).module
        return f"{module}.{name}" if module else name
