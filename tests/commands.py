"""Runs `grade` as a user would, and edits the files that it reads."""

import os
import subprocess
import sys

GRADE = [sys.executable, "-m", "grader"]


def grade(*arguments, cwd=None, expect=0, **variables):
    done = subprocess.run(
        [*GRADE, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
    )
    output = done.stdout + done.stderr
    assert done.returncode == expect, output
    assert "Traceback" not in output
    return output


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def append(path, text):
    path.write_text(path.read_text() + text)
