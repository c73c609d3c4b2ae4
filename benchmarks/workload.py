"""One assignment of 25 small numpy checks, written out for each grader, and a synthetic class."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

TOPIC = "bench"


@dataclass(frozen=True)
class Function:
    name: str
    right: str
    named_slip: tuple[str, str]  # one that the course names
    other_slip: tuple[str, str]


FUNCTIONS = [
    Function("centre", "X - X.mean(axis=0)", ("(axis=0)", "()"), ("-", "+")),
    Function("gram", "X @ X.T", ("X @ X.T", "X.T @ X"), ("X @", "2 * X @")),
    Function("row_norms", "np.sqrt((X**2).sum(axis=1))", ("np.sqrt", ""), ("**2", "**4")),
    Function("softmax", "np.exp(X) / np.exp(X).sum(axis=0)", ("(axis=0)", "()"), ("/", "*")),
    Function("covariance", "X.T @ X / len(X)", ("len(X)", "(len(X) - 1)"), ("/", "*")),
]


def cases() -> list[tuple[str, str, str, str]]:
    """Each check's name, function, input and expected value, the last two as source text."""
    rng = np.random.default_rng(0)
    found = []
    for function in FUNCTIONS:
        for number in range(5):
            X = rng.normal(size=(4 + number % 2, 3)).round(3)
            expected: Any = eval(function.right, {"np": np, "X": X})
            texts = f"np.array({X.tolist()})", f"np.array({expected.tolist()})"
            found.append((f"{function.name}_{number}", function.name, *texts))
    return found


def write_class(folder: Path, size: int) -> list[Path]:
    """Distinct submissions, in which about one function in six is wrong."""
    paths = []
    for number in range(size):
        rng = random.Random(number)
        code = f"# Synthetic submission {number}\nimport numpy as np\n"
        for function in FUNCTIONS:
            body, name = function.right, f"value_{rng.randrange(10**6)}"
            if rng.random() < 1 / 6:
                body = body.replace(*rng.choice([function.named_slip, function.other_slip]))
            code += f"\n\ndef {function.name}(X):\n    {name} = {body}\n    return {name}\n"
        paths.append(_write(folder / f"student-{number:05}" / f"{TOPIC}.py", code))
    return paths


def write_course(root: Path) -> None:
    exercise, solution = root / "exercises" / TOPIC, root / "solutions" / TOPIC
    _write(root / "course.toml", f'title = "Bench"\n[[units]]\ntitle = "U"\ntopics = ["{TOPIC}"]\n')
    _write(exercise / "README.md", "# Bench\n")
    reference = "import numpy as np\n"
    mistakes = "from grader.checks import Mistake\n\nMISTAKES = [\n"
    for function in FUNCTIONS:
        reference += f"\n\ndef {function.name}(X: np.ndarray) -> np.ndarray:\n"
        reference += f"    # BEGIN SOLUTION\n    return {function.right}\n    # END SOLUTION\n"
        edits = dict([function.named_slip])
        mistakes += f'    Mistake("{function.name}", "{function.name}", "Slip", "Look", {edits}),\n'
    _write(solution / f"{TOPIC}.py", reference)
    _write(solution / "mistakes.py", mistakes + "]\n")
    checks = "import numpy as np\n\nfrom grader.checks import assert_close, check\n"
    for name, function_name, X, expected in cases():
        checks += f'\n\n@check("{function_name}")\ndef test_{name}(student):\n    """{name}"""\n'
        checks += f"    assert_close(student.{function_name}({X}), {expected})\n"
    _write(exercise / "test_public.py", checks)


def write_pytest(path: Path) -> None:
    text = f"import numpy as np\n\nimport {TOPIC}\n"
    for name, function, X, expected in cases():
        text += f"\n\ndef test_{name}():\n"
        text += _assertion(f"{TOPIC}.{function}({X})", expected, "    ")
    _write(path, text)


def write_gradescope(path: Path) -> None:
    text = (
        "import unittest\n\nimport numpy as np\n"
        "from gradescope_utils.autograder_utils.decorators import weight\n"
        "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner\n\n"
        f"import {TOPIC}\n\n\nclass Checks(unittest.TestCase):\n"
    )
    for name, function, X, expected in cases():
        text += f"    @weight(1)\n    def test_{name}(self):\n"
        text += _assertion(f"{TOPIC}.{function}({X})", expected, " " * 8)
    text += "\n\nJSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))\n"
    _write(path, text)


def write_otter(folder: Path) -> None:
    for function in FUNCTIONS:
        text = "from otter.test_files import test_case\n\nOK_FORMAT = False\n"
        text += f'name = "{function.name}"\n'
        for name, owner, X, expected in cases():
            if owner == function.name:
                text += f"\n\n@test_case(points=1)\ndef test_{name}({owner}, np):\n"
                text += _assertion(f"{owner}({X})", expected, "    ")
        _write(folder / f"{function.name}.py", text)


def _assertion(call: str, expected: str, indent: str) -> str:
    return (
        f"{indent}actual, expected = {call}, {expected}\n"
        f"{indent}assert actual.shape == expected.shape\n"
        f"{indent}assert np.allclose(actual, expected, rtol=1e-7, atol=1e-9)\n"
    )


def _write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path
