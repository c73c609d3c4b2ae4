"""Marking a worksheet on a second core changes when its marks arrive, and nothing else."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from grader.course import load_course
from grader.grading import Task, ahead, marking_ahead, usable_cores
from grader.grading.answers import answer_marker
from grader.locations import PACKAGED_COURSE
from grader.questions import fill_worksheet, load_questions, model_answers
from grader.workspace import initialise
from tests.workspace.kit import solve

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(usable_cores()) < 2, reason="needs Linux and two cores"
)

COURSE = load_course(PACKAGED_COURSE)
TOPICS = COURSE.select(["softmax_ce", "smo"])
CHECK = """\
import atexit, os, sys
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv.pop())])
atexit.register(lambda: print("grader.formulas" in sys.modules, file=sys.stderr))
from grader.cli import main
main()
"""


@pytest.fixture
def one_thread(monkeypatch):
    """Earlier tests leave idle threads behind in this process."""
    monkeypatch.setattr(ahead.threading, "active_count", lambda: 1)


def answered(topic):
    sheet = fill_worksheet(topic.worksheet.read_text("utf-8"), model_answers(load_questions(topic)))
    return Task(topic=topic.id, files={topic.worksheet.name: sheet}, part="answers")


def test_a_check_says_the_same_on_two_cores_without_loading_the_formula_engine(tmp_path):
    def check(cores):
        ids = [topic.id for topic in TOPICS]
        root = initialise(tmp_path / str(cores), COURSE.root, ids, "student-a").workspace.root
        for topic in TOPICS:
            solve(root, topic, "student-a")
        command = [sys.executable, "-c", CHECK, "check", "--json", str(cores)]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
        kept = {path.name: path.read_text() for path in (root / ".mlgrade/marked").iterdir()}
        return done.stdout, kept, done.stderr

    *one, loaded_on_one = check(1)
    *two, loaded_on_two = check(2)
    assert one == two and len(one[1]) == 2
    assert (loaded_on_one, loaded_on_two) == ("True\n", "False\n")


def test_marks_are_given_once_and_only_for_the_very_task(one_thread):
    first, second = tasks = list(map(answered, TOPICS))
    mark = answer_marker(TOPICS, staff=False)
    with marking_ahead(COURSE, tasks) as collect:
        assert collect(Task(topic=first.topic, files={}, part="answers")) is None
        assert collect(first) == mark(first)
        assert collect(first) is None
        assert collect(second) == mark(second)


@pytest.mark.parametrize("accident", [lambda: 1 / 0, lambda: os._exit(9)])
def test_the_marking_is_left_to_the_caller_if_it_fails(one_thread, monkeypatch, capfd, accident):
    monkeypatch.setattr(ahead, "answer_marker", lambda *_, **__: lambda task: accident())
    tasks = list(map(answered, TOPICS))
    with marking_ahead(COURSE, tasks) as collect:
        assert list(map(collect, tasks)) == [None, None]
    assert capfd.readouterr() == ("", "")


def test_leaving_early_leaves_no_process(one_thread, monkeypatch):
    monkeypatch.setattr(ahead, "answer_marker", lambda *_, **__: time.sleep(3600))
    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt), marking_ahead(COURSE, [answered(TOPICS[0])]):
        [child] = set(psutil.Process().children()) - before
        raise KeyboardInterrupt
    assert not child.is_running()
