"""Probabilities and moments: a mean over the outcomes of each random symbol in turn.

A symbol without a named law has its values in a table of outcomes, which the point holds:
`X atoms` has a row for each outcome, and ` weights` has their chances (`n weights` for samples of
size n).
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from flint import arb
from msgspec import Struct, field

from grader.formulas import tree
from grader.formulas.errors import Undefined, Why
from grader.formulas.meaning import Scope
from grader.formulas.tree import Node, Symbol
from grader.formulas.values import laws
from grader.formulas.values.arrays import Array, Value, Values, as_array, entries, like, shaped
from grader.formulas.values.balls import ONE, ZERO, Meter, divide
from grader.formulas.values.dependence import (
    bounded_degree,
    copies_used,
    extreme_of,
    statistic,
    thresholds,
    written_out,
)
from grader.formulas.values.estimates import Entries

Code = Callable[[Meter, Values], Value]
Compile = Callable[[Node], Code]
# Takes the mean, over one source of randomness, of a function that reads the values it sets.
Mean = Callable[[Callable[[], Entries]], Entries]
_CORE = Symbol("the statistic")


def law_of(name: str, scope: Scope, compiled: Compile) -> Callable[[Meter, Values], laws.Law]:
    parameters = [compiled(parameter) for parameter in scope.laws[name]]
    return lambda m, values: laws.LAWS[scope.kinds[name].law](*(p(m, values) for p in parameters))


def _outcomes(name: str, scope: Scope, values: Values) -> list[Value]:
    """The value of one copy of a symbol at each row of its table."""
    kind = scope.kinds[name]
    sizes = (kind.cols, None) if kind.copies else (kind.rows, kind.cols)
    rows, cols = (size_at(size, values) for size in sizes)
    return [shaped(rows, cols, row) for row in as_array(values[f"{name} atoms"]).by_rows()]


def size_at(size: str | None, values: Mapping[str, Value]) -> int | None:
    return (int(size) if size.isdigit() else int(float(entries(values[size])[0]))) if size else None


def realised(name: str, scope: Scope, compiled: Compile) -> Code:
    """The value of a random symbol outside any expectation: that at the point's own outcome."""
    kind = scope.kinds[name]
    law = law_of(name, scope, compiled) if kind.law else None

    def code(m: Meter, values: Values) -> Value:
        count = size_at(kind.copies, values)
        if law:
            return shaped(
                count, None, list(map(law(m, values).draw, entries(values[f"{name} shares"])))
            )
        outcomes = _outcomes(name, scope, values)
        if count is None:
            return outcomes[0]
        picked = [outcomes[(k + k // 3) % len(outcomes)] for k in range(count)]
        return Array(count, size_at(kind.cols, values), [x for one in picked for x in entries(one)])

    return code


class _Source(Struct):
    """Symbols whose values are drawn together."""

    names: list[str]
    copies: str
    # The indices of the copies that are used, or None for all.
    indices: list[Code] | None
    law: Callable[[Meter, Values], laws.Law] | None
    degree: int | None
    # Where it only decides inequalities: each one's id, and the code of its left less its right.
    steps: list[tuple[int, Code]] = field(default_factory=list)


def _marginal(source: _Source, scope: Scope, values: Values) -> list[tuple[Sequence[Value], arb]]:
    """The outcomes of these symbols alone, with their chances."""
    rows = zip(*(_outcomes(name, scope, values) for name in source.names), strict=True)
    merged: dict[tuple[float, ...], tuple[Sequence[Value], arb]] = {}
    for row, weight in zip(rows, entries(values[f"{source.copies} weights"]), strict=True):
        key = tuple(float(x) for value in row for x in entries(value))
        merged[key] = row, (merged[key][1] + weight if key in merged else weight)
    return list(merged.values())


class Expectation:
    """The code of one `Moment` node."""

    def __init__(self, node: tree.Moment, scope: Scope, compiled: Compile) -> None:
        self.scope, self.kind = scope, node.kind
        args = [written_out(arg, scope) for arg in node.args]
        # The named symbols that a condition holds still, each with any value that it gives them.
        self.held: dict[str, Code | None] = {}
        events: list[Node] = []
        variables: list[Node] = []
        for given in (written_out(one, scope) for one in node.given):
            match given:
                case Symbol(name) if name in scope.laws:
                    self.held[name] = None
                case tree.Relation("=", Symbol(name), x) if (
                    name in scope.laws and not scope.random_under(x)
                ):
                    self.held[name] = compiled(x)
                case _:
                    (events if scope.is_event(given) else variables).append(given)
        parts = [*args, *events, *variables]
        used = {name for part in parts for name in scope.random_under(part)} - set(self.held)
        if node.over:
            used &= {name for one in (*node.over, *node.given) for name in scope.random_under(one)}
        self.names = sorted(used)
        self.args, self.events, self.variables = (
            list(map(compiled, p)) for p in (args, events, variables)
        )
        self.cost = 6 + sum(1 for part in parts for _ in tree.walk(part, computed=True))
        whole = tree.times(*parts, *args[: node.kind in ("Var", "Cov") and len(args) == 1])
        self.sources = self._sources(whole, bool(events or variables), compiled)
        self.stale = {
            other for name in (*used, *self.held) for other in scope.dependents.get(name, ())
        }
        self.current = {name: compiled(Symbol(name)) for name in self.names}
        self.reduced = self._reduction(args, compiled) if len(parts) == 1 else None

    def _sources(self, whole: Node, conditioned: bool, compiled: Compile) -> list[_Source]:
        scope = self.scope
        groups: dict[tuple[str, str], list[str]] = {}
        for name in self.names:
            groups.setdefault((name * (name in scope.laws), scope.kinds[name].copies), []).append(
                name
            )
        found = []
        for (named, copies), names in groups.items():
            used = [i for name in names for i in copies_used(whole, name, frozenset(self.names))]
            direct = all(scope.dependents.get(name, set()).isdisjoint(whole.free) for name in names)
            indices = [compiled(i) for i in used if i] if copies and direct and all(used) else None
            law = law_of(named, scope, compiled) if named else None
            power = bounded_degree(whole, named, scope) if named and not conditioned else None
            found.append(_Source(names, copies, indices, law, power))
        # What needs quadrature goes outermost, where it sees the steps of every outcome.
        found.sort(key=lambda source: source.law is None or source.degree is not None)
        for source in reversed(found):
            name = source.names[0]
            tailed = scope.kinds[name].law in ("normal", "uniform", "exponential")
            if tailed and not source.copies and (tests := thresholds(whole, name, scope)):
                source.steps = [(id(one), compiled(tree.minus(*one.parts))) for one in tests]
                return [*(other for other in found if other is not source), source]
        return found

    def _reduction(self, args: list[Node], compiled: Compile) -> tuple[Node, Code, Code] | None:
        """Where many variables enter through one statistic: it, its code, and the rest's code."""
        body = args[0]
        if isinstance(body, tree.Relation):
            body = tree.Relation(body.sign, tree.minus(body.left, body.right), tree.ZERO)
        rough = all(source.law for source in self.sources) and any(
            s.degree is None for s in self.sources
        )
        many = len(self.sources) > 1 or any(source.copies for source in self.sources)
        core = statistic(body, set(self.names), self.scope, frozenset()) if rough and many else None
        if core is None or self.stale & body.free:
            return None
        return core, compiled(core), compiled(tree.swapped(body, core, _CORE))

    def __call__(self, m: Meter, outer: Values) -> Value:
        wanted = [entries(code(m, outer)) for code in self.variables]
        values = dict(outer)
        values.update({name: code(m, outer) for name, code in self.held.items() if code})
        values.update({name: code(m, outer) for name, code in self.current.items()})
        args = self.args
        found: list[Value] = []

        def outcome() -> Entries:
            m.spend(self.cost)
            for name in self.stale:
                values.pop(name, None)
            holds = all(not x.is_zero() for code in self.events for x in entries(code(m, values)))
            for code, target in zip(self.variables, wanted, strict=True):
                gaps = zip(entries(code(m, values)), target, strict=True)
                holds = holds and not any(m.sign(x - y) for x, y in gaps)
            if not holds and found:
                return [ZERO] * len(self._terms(found))
            try:
                found[:] = [code(m, values) for code in args]
            except Undefined:
                if holds:
                    raise
                found[:] = [code(m, outer) for code in args]
            return self._terms(found) if holds else [ZERO] * len(self._terms(found))

        means: list[Mean]
        law = self._statistic_law(m, values) if self.reduced else None
        if law and self.reduced:
            args, means = (
                [self.reduced[2]],
                [partial(_over_law, m, law, partial(values.__setitem__, _CORE.name))],
            )
        else:
            means = [mean for source in self.sources for mean in self._means(source, m, values)]
        inner: Callable[[], Entries] = outcome
        for mean in reversed(means):
            inner = partial(mean, inner)
        mass, *sums = inner()
        if self.events or self.variables:
            if m.rough and 0 in mass:
                raise Undefined(Why.UNSETTLED)
            sums = [divide(m, x, mass) for x in sums]
        if self.kind in ("E", "P"):
            return like(found[0], sums)
        first, last = as_array(found[0]), as_array(found[-1])
        a, b = sums[: len(first.data)], sums[len(first.data) : len(first.data) + len(last.data)]
        products = zip(sums[len(a) + len(b) :], (x * y for x in a for y in b), strict=True)
        return shaped(
            first.rows or first.cols, last.rows or last.cols, [xy - z for xy, z in products]
        )

    def _terms(self, found: list[Value]) -> list[arb]:
        """What is averaged: 1, for the chance of the condition, then values and their products."""
        a, b = entries(found[0]), entries(found[-1])
        if self.kind in ("E", "P"):
            return [ONE, *a]
        return [ONE, *a, *b, *(x * y for x in a for y in b)]

    def _means(self, source: _Source, m: Meter, values: Values) -> list[Mean]:
        places: Sequence[int | None] = [None]
        if count := size_at(source.copies, values):
            places = range(count)
            if source.indices is not None:
                chosen = {m.whole(entries(code(m, values))[0]) for code in source.indices}
                places = [k for k in places if k + 1 in chosen]

        def put(name: str, place: int | None, x: Value) -> None:
            if place is not None:
                sample, one = as_array(values[name]), entries(x)
                data = list(sample.data)
                data[place * len(one) : (place + 1) * len(one)] = one
                x = sample.holding(data)
            values[name] = x

        if source.law:
            law = source.law(m, values)
            if source.steps and law.tails:
                return [partial(_over_steps, m, law, source, values)]
            law = laws.Law(atoms) if (atoms := laws.exact_atoms(law, source.degree)) else law
            return [partial(_over_law, m, law, partial(put, source.names[0], k)) for k in places]
        key = "table", *(id(values[f"{name} atoms"]) for name in source.names)
        if key not in m.memory:
            m.memory[key] = _marginal(source, self.scope, values)
        rows = m.memory[key]

        def over_table(place: int | None, f: Callable[[], Entries]) -> Entries:
            def at(row: Sequence[Value]) -> Entries:
                for name, x in zip(source.names, row, strict=True):
                    put(name, place, x)
                return f()

            return laws.weighted(rows, at)

        return [partial(over_table, place) for place in places]

    def _statistic_law(self, m: Meter, values: Values) -> laws.Law | None:
        """A linear form of normals is normal, a plain sum of exponentials is gamma, and so on."""
        assert self.reduced
        core, code, _ = self.reduced
        own = {source.names[0]: source.law(m, values) for source in self.sources if source.law}
        if name := extreme_of(core, self.scope):
            greatest = getattr(core, "kind", getattr(core, "name", "")) == "max"
            return laws.extreme(own[name], len(entries(values[name])), greatest)
        zeros = values | {
            name: like(values[name], [ZERO] * len(entries(values[name]))) for name in own
        }
        offset = code(m, zeros)
        if isinstance(offset, Array):
            return None
        terms = []
        for name, law in own.items():
            for k in range(count := len(entries(zeros[name]))):
                unit = like(zeros[name], [arb(j == k) for j in range(count)])
                slope = entries(code(m, zeros | {name: unit}))[0] - offset
                terms += [(slope, *law.spread)] if m.sign(slope) else []
        return (
            laws.of_sum({self.scope.kinds[name].law for name in own}, offset, terms)
            if terms
            else None
        )


def _over_law(
    m: Meter, law: laws.Law, put: Callable[[arb], None], f: Callable[[], Entries]
) -> Entries:
    def at(x: arb) -> Entries:
        put(x)
        return f()

    return laws.average(m, law, None, at)


def _over_steps(
    m: Meter, law: laws.Law, source: _Source, values: Values, f: Callable[[], Entries]
) -> Entries:
    def at(x: arb, compute: Callable[[], Entries] = f) -> Entries:
        values[source.names[0]] = x
        return compute()

    def gaps() -> Entries:
        m.spend(30 * len(source.steps))
        return [x for _, code in source.steps for x in entries(code(m, values))]

    pairs = zip(at(ZERO, gaps), at(ONE, gaps), strict=True)
    found = laws.weighted(
        laws.stepwise(m, law, [a / (a - b) for a, b in pairs if m.sign(a - b)]), at
    )
    for key, _ in source.steps:
        m.switches.pop(key, None)
    return found
