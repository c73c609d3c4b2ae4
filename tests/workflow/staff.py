"""A small course of these tests' own, synthetic submissions to it, and the real command."""

import csv
import subprocess
import sys
from pathlib import Path

GRADE = [sys.executable, "-m", "grader"]
RIGHT = "def double(x):\n    return 2 * x\n"
SQUARE = "def double(x):\n    return x * x\n"  # passes the public check only
HIDDEN_INPUT = "123457"

_CHECK = '''\
from grader.checks import assert_close, check


@check("double", points={points})
def test_{name}(student):
    """Doubling works on a {name} number."""
    assert_close(student.double({x}), 2 * {x})
'''
_QUESTIONS = """\
format = 1

[[questions]]
id = "half"
type = "number"
title = "A half"
prompt = "What is half of 9?"
answer = 4.5
points = 2
explanation = "Twice 4.5 is 9."
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def make_course(root):
    """`first` is out of 4. `second` has the same checks and a question, and is out of 6."""
    files = {"course.toml": 'title = "Synthetic"\n[limits]\ncpu_seconds = 2\n[[units]]\n'}
    files["course.toml"] += 'title = "All"\ntopics = ["first", "second"]\n'
    for topic in ("first", "second"):
        files[f"exercises/{topic}/README.md"] = f"# The {topic} topic\n"
        files[f"exercises/{topic}/test_public.py"] = _CHECK.format(name="small", points=1, x=2)
        hidden = _CHECK.format(name="large", points=3, x=HIDDEN_INPUT)
        files[f"solutions/{topic}/test_hidden.py"] = hidden
        files[f"solutions/{topic}/{topic}.py"] = (
            'def double(x):\n    """Twice x."""\n'
            "    # BEGIN SOLUTION\n    return x + x\n    # END SOLUTION\n"
        )
    files["solutions/second/questions.toml"] = _QUESTIONS
    return write(root, files)


def answer(text):
    return f"```answer half\n{text}\n```\n"


def grade(*words, cwd, status=0, env=None):
    done = subprocess.run(
        [*GRADE, *map(str, words)], cwd=cwd, env=env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def grades(out: Path):
    """Each student's cell of grades.csv, or why it is empty."""
    with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"]: row["score"] or row["state"] for row in csv.DictReader(file)}
