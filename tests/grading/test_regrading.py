"""What is graded again, what is held, and what is never saved."""

import signal
import sqlite3
from contextlib import closing

import pytest

from grader.course import load_course
from grader.errors import GraderError
from grader.grading import Job, Task, answers, cache, confinement_problem, grade_class, with_grader
from grader.grading.libraries import popular_libraries
from grader.grading.workers import Worker
from grader.locations import PACKAGED_COURSE
from grader.results import for_student
from grader.submission import Submission
from tests.commands import append, edit

pytestmark = pytest.mark.skipif(confinement_problem() is not None, reason="needs confinement")

MEANS = "import numpy as np\ndef column_means(X):\n    return X.mean(axis=0)\n"
RIGHT = MEANS + "def variance(x):\n    return ((x - x.mean()) ** 2).mean()\n"
LOGGED = '''

@check("{function}")
def test_{name}(student):
    """Logged."""
    with open({log!r}, "a") as log:
        log.write("{name} ")
    assert_close(student.{function}({argument}), {expected})
'''


@pytest.fixture(autouse=True)
def _imports(tiny_course):
    append(tiny_course.topic("moments").hidden_checks, "import numpy as np\n")
    append(tiny_course.topic("moments").hidden_checks, "from pathlib import Path\n")


def run(course, *sources, cache_name="cache.sqlite"):
    course = load_course(course.root)
    work = [
        Submission(id=f"student-{number}", work={"moments": {"moments.py": source}})
        for number, source in enumerate(sources)
    ]
    topics = course.select(["moments"])
    return grade_class(course, topics, work, cache=course.root.parent / cache_name, jobs=1)


def add_check(course, log, name, function, argument, expected):
    text = LOGGED.format(**locals() | {"log": str(log)})
    append(course.topic("moments").hidden_checks, text)


def test_a_mended_check_reruns_alone_and_gives_what_a_whole_run_gives(tiny_course, tmp_path):
    log = tmp_path / "log"
    add_check(tiny_course, log, "mean", "column_means", "np.ones((2, 1))", "[1]")
    add_check(tiny_course, log, "sibling", "variance", "np.ones(2)", "0")
    add_check(tiny_course, log, "mended", "variance", "np.array([0.0, 2])", "2")
    wrong = RIGHT.replace("** 2).mean()", "** 2).sum() / (len(x) - 1)")
    run(tiny_course, RIGHT, RIGHT, wrong)
    edit(tiny_course.topic("moments").hidden_checks, "[0.0, 2])), 2)", "[0.0, 2])), 1)")
    log.write_text("")
    run(tiny_course, RIGHT, RIGHT)
    assert log.read_text() == "mended "
    again = run(tiny_course, RIGHT, RIGHT, wrong)
    assert "mean" not in log.read_text()
    assert again.results == run(tiny_course, RIGHT, RIGHT, wrong, cache_name="other").results
    assert again.results[0].score == again.results[0].max_score > again.results[2].score


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("data/n.txt", 'float((Path(__file__).parents[2] / "data" / "n.txt").read_text())'),
        ("n.txt", 'float(next(Path(__file__).parents[2].glob("*.txt")).read_text())'),
        ("solutions/n.txt", 'float(Path(f"{Path(__file__).parent}/../n.txt").read_text())'),
    ],
)
def test_data_elsewhere_in_the_course_regrades(tiny_course, tmp_path, path, code):
    add_check(tiny_course, tmp_path / "log", "data", "variance", "np.ones(2)", code)
    data = tiny_course.root / path
    data.parent.mkdir(exist_ok=True)
    for text, settled in (("0", True), ("1", False)):
        data.write_text(text)
        assert run(tiny_course, RIGHT).results[0].settled == settled


def test_what_this_machine_may_have_caused_is_held_and_not_saved(tiny_course):
    sources = [
        MEANS + "import nowhere\ndef variance(x):\n    return nowhere.var(x)\n",
        "import time\nK = time.sleep(9) or 1\n" + RIGHT.replace("** 2", "** 2 * K"),
    ]
    for result in run(tiny_course, *sources).results:
        statuses = {(item.function, item.status, item.environment) for item in result.items}
        assert statuses == {("column_means", "passed", False), ("variance", "grader_error", True)}
        shown = [item.message for item in for_student(result).items if item.environment]
        assert all("not a zero" in message for message in shown)
    again = run(tiny_course, sources[0])
    assert again.fresh == 1
    for item in for_student(again.results[0]).items:
        assert ("nowhere" in item.message) == (item.environment and not item.hidden)


def test_a_timeout_counts_only_if_it_happens_again_alone(tiny_course, tmp_path):
    first_time = f'''

@check("variance")
def test_slow_once(student):
    """Slow the first time."""
    seen = Path({str(tmp_path / "seen")!r})
    size = 2 if seen.exists() else 1
    seen.touch()
    assert_close(student.variance(np.ones(size)), 0)
'''
    append(tiny_course.topic("moments").hidden_checks, first_time)
    slow = RIGHT.replace("(x):\n", "(x):\n    if len(x) == 1: __import__('time').sleep(9)\n")
    [result] = run(tiny_course, slow).results
    assert result.score == result.max_score


def test_a_worksheet_that_takes_too_long_is_held(monkeypatch):
    monkeypatch.setattr(answers, "WORKSHEET_SECONDS", 0.001)
    course = load_course(PACKAGED_COURSE)
    text = course.topic("smo").worksheet.read_text() + "A line of prose.\n" * 50_000
    task = Task(topic="smo", files={"smo.md": text}, part="answers")
    topics = course.select(["smo"])
    result = with_grader(course, topics, lambda grade: grade(task), staff=True, confine=True)
    assert {item.status for item in result.items} == {"grader_error"}


def test_a_locked_cache_is_called_locked_and_an_old_one_leaves_wal(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0.01)
    path = tmp_path / "cache.sqlite"
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("PRAGMA journal_mode = WAL")
    with cache.open_cache(path):
        pass
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        assert other.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(GraderError, match="Another program has it locked"):
            cache.open_cache(path).__enter__()


def test_a_library_that_many_import_is_imported_once(tiny_course):
    sources = [f"{RIGHT}from scipy import linalg\nimport this  # {n}\n" for n in range(4)]
    tasks = [Task(topic="moments", files={"moments.py": s}, part="code") for s in sources]
    assert (popular_libraries(tasks), popular_libraries(tasks[1:])) == (("scipy.linalg",), ())
    loaded = RIGHT.replace("(x):\n", "(x):\n    __import__('sys').modules['scipy.linalg']\n")
    assert all(r.score == r.max_score for r in run(tiny_course, *sources, loaded).results)


def test_a_worker_that_the_system_ends_for_a_long_worksheet_holds_it():
    sheet = load_course(PACKAGED_COURSE).topic("smo").worksheet.read_text()
    task = Task(topic="smo", files={"smo.md": sheet}, part="answers")
    with closing(Worker(Job(course=str(PACKAGED_COURSE), topics=("smo",), confine=True))) as worker:
        assert {item.status for item in worker.grade(task).items} == {"not_started"}
        worker._process.send_signal(signal.SIGPROF)
        assert {item.message for item in worker.grade(task).items} == {answers.WORKSHEET_OVERRAN}
