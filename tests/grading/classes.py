"""A small synthetic class for the sample course."""

import json
import sqlite3
import time
from contextlib import closing, suppress

BODIES = [
    "((x - x.mean()) ** 2).mean()",
    "((x - x.mean()) ** 2).sum() / (len(x) - 1)",
    "x.mean()",
    "((x - x.mean()) ** 2).mean() + (np.random.random() < 0.5)",
]


def write_class(folder, size, pause=0.0):
    for number in range(size):
        student = folder / f"student-{number:03}"
        student.mkdir(parents=True)
        (student / "moments.py").write_text(
            f"import time\nimport numpy as np  # {number}\n"
            f"def column_means(X):\n    time.sleep({pause})\n    return X.mean(axis=0)\n"
            f"def variance(x):\n    return {BODIES[number % len(BODIES)]}\n"
        )
    return folder


def marks(out):
    students = json.loads((out / "results.json").read_text())["students"]
    return {
        student["id"]: [(i["id"], i["status"], i["score"], i["mistake"]) for i in student["items"]]
        for student in students
    }


def saved(out):
    with suppress(sqlite3.Error):
        uri = f"file:{out / 'cache.sqlite'}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as cache:
            return cache.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
