"""Time the formula judge against sympy's `parse_expr` with `simplify`, on the same pairs.

    python benchmarks/formulas.py [PAIRS.jsonl ...]

Without files it uses the synthetic pairs below. Every answer is judged cold: nothing is cached
from the pair before. Pairs that sympy cannot parse are left out of the ratio. The exit status is 1
if the median is over 10 ms an answer, or the judge is not 10 times as fast in total.
"""

import json
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import sympy
from sympy.core.cache import clear_cache
from sympy.parsing import sympy_parser

from grader.formulas import compare, declare

Pair = tuple[str, str, dict[str, str]]
MAX_MEDIAN_MS, MIN_RATIO = 10, 10
TRANSFORMATIONS = (
    *sympy_parser.standard_transformations,
    sympy_parser.implicit_multiplication_application,
    sympy_parser.convert_xor,
)
KINDS = dict.fromkeys(["x", "y", "z", "m"], "real") | dict.fromkeys(["a", "b", "s"], "positive")
KINDS |= {"p": "probability", "q": "probability", "n": "positive integer", "k": "positive integer"}
# A reference, a right answer and a wrong one.
FORMULAS = [
    ("1 - tanh(x)^2", "4/(exp(x) + exp(-x))^2", "1 + tanh(x)^2"),
    ("log(1 + exp(-y*x))", "log(exp(y*x) + 1) - x*y", "log(1 + exp(y*x))"),
    ("k/p - (n - k)/(1 - p)", "(k - n*p)/(p*(1 - p))", "(k - n*p)/p"),
    ("(n*x/s^2 + m/a^2)/(n/s^2 + 1/a^2)", "(n*x*a^2 + m*s^2)/(n*a^2 + s^2)", "(n*x + m)/(n + 1)"),
    ("exp(x)/(exp(x) + exp(y))", "1/(1 + exp(y - x))", "1/(1 + exp(x - y))"),
    ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))",
     "p*log(p*(1 - q)/(q*(1 - p))) + log((1 - p)/(1 - q))", "p*log(p/q)"),
    ("sqrt(8/n*log(4*k/p))", "2*sqrt(2*(log(4*k) - log(p))/n)", "sqrt(8*log(4*k/p))/n"),
    ("(1 - 2^(-1/n))^(1/k)", "exp(log(1 - (1/2)^(1/n))/k)", "(1 - 2^(-n))^(1/k)"),
    ("a - a^2/4", "1 - (a/2 - 1)^2", "a - a^2/2"),
    ("s/k*(n - k)/(n + 1)", "s*(n/k - 1)/(n + 1)", "s/k"),
    ("(x - m)^2/s^3 - 1/s", "((x - m)^2 - s^2)/s^3", "(x - m)^2/s^2 - 1/s"),
    ("(a + b)^2/(a^2 + b^2)", "1 + 2*a*b/(a^2 + b^2)", "(a + b)/(a^2 + b^2)"),
    ("1 + n*(n + 1)/2", "1 + n + binomial(n, 2)", "1 + n*(n - 1)/2"),
    ("x^2 + y^2 - 2*x*y", "(y - x)^2", "(x + y)^2"),
    ("b/(a + b)", "1/(1 + a/b)", "a/(a + b)"),
]  # fmt: skip


def synthetic() -> list[Pair]:
    return [(key, answer, KINDS) for key, *answers in FORMULAS for answer in answers]


def load(path: Path) -> list[Pair]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [(row["reference"], row["answer"], row["symbols"]) for row in rows]


def forget() -> None:
    clear_cache()
    for name, module in list(sys.modules.items()):
        if name.startswith("grader.formulas"):
            for member in vars(module).values():
                # Unbounded caches hold constants and contexts, not results.
                if hasattr(member, "cache_info") and (member.cache_info().maxsize or 0) > 16:
                    member.cache_clear()


def judge(reference: str, answer: str, symbols: dict[str, str]) -> bool:
    return compare(reference, answer, declare(symbols)).equal


def simplify(reference: str, answer: str, symbols: dict[str, str]) -> bool:
    """The usual way. It runs its input as code, so give it only files that you trust."""
    names = {
        name: sympy.Symbol(name, real=True, positive=kind.startswith(("pos", "prob")) or None)
        for name, kind in symbols.items()
    }
    left, right = (
        sympy_parser.parse_expr(text, {"e": sympy.E, **names}, TRANSFORMATIONS)
        for text in (reference, answer)
    )
    return bool(sympy.simplify(left - right) == 0)


def milliseconds(method: Callable[..., bool], pair: Pair) -> float:
    """The median of five cold runs, as one run of a few milliseconds is mostly noise."""
    times = []
    for _ in range(5):
        forget()
        start = time.process_time()
        method(*pair)
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def main(paths: list[str]) -> bool:
    pairs = [pair for path in paths for pair in load(Path(path))] or synthetic()
    for method in (judge, simplify):  # Leave imports out of the timings.
        method("sin(2*x)", "2*sin(x)*cos(x)", {"x": "real"})
    every, ours, theirs = [], [], []
    for pair in pairs:
        every.append(milliseconds(judge, pair))
        # sympy takes minutes to expand such powers, which would flatter the ratio.
        if re.search(r"\^\d{3}", pair[0] + pair[1]):
            continue
        try:
            theirs.append(milliseconds(simplify, pair))
        except Exception:  # parse_expr can raise anything.
            continue
        ours.append(every[-1])
    median, ratio = statistics.median(every), sum(theirs) / sum(ours)
    print(f"all {len(every)} pairs: median {median:.1f} ms, slowest {max(every):.0f} ms")
    for name, times in (("mlgrade", ours), ("sympy", theirs)):
        print(
            f"{name} on {len(times)} pairs: median {statistics.median(times):.1f} ms,"
            f" mean {statistics.mean(times):.1f} ms"
        )
    print(f"{ratio:.1f} times as fast in total")
    return median <= MAX_MEDIAN_MS and ratio >= MIN_RATIO


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
