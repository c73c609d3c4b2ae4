"""One bug costs once, on the packaged course's `smo`."""

import re

import pytest

from grader.checks.engine import load_mistakes, mistaken_sources
from grader.checks.engine.standins import StandInRules
from grader.checks.references import load_reference, reference_sources
from grader.course import load_course
from grader.grading import Task, confinement_problem, with_grader
from grader.locations import PACKAGED_COURSE
from grader.results import combine, first_to_fix, for_student

COURSE = load_course(PACKAGED_COURSE)
RIGHT = COURSE.topic("smo").reference.read_text()


def with_body(function, body, source=RIGHT):
    """`source` with `body` run first in `function`."""
    start = re.search(rf"def {function}\(.*?# BEGIN SOLUTION[^\n]*\n", source, re.DOTALL).end()
    return f"{source[:start]}    {body}\n{source[start:]}"


WRONG_BOUNDS = with_body("box_bounds", "return 0.0, C / 3")
WORK = {
    "wrong": WRONG_BOUNDS,
    "raises": with_body("box_bounds", "raise KeyError(alpha_i)"),
    "unstarted": with_body("box_bounds", "raise NotImplementedError"),
    "broken": with_body("box_bounds", "return (1 +"),
    "loops": with_body("box_bounds", "while True: pass"),
    "both wrong": with_body("smo_step", "b = b + 1; C = 2 * C", WRONG_BOUNDS),
    "passes its work on": with_body(
        "max_kkt_violation", "return 0 * smo_step(K, y, alpha, b, 0, 1, C)[1]", WRONG_BOUNDS
    ),
    "wrong on ten points": with_body("max_kkt_violation", "if len(y) == 10: return 0"),
    "prints": with_body(
        "smo_step", "print('saw', box_bounds(1, 2, 1, 1, 77)); 1 / 0", WRONG_BOUNDS
    ),
}


def graded(names, staff):
    def body(grade):
        tasks = {
            name: Task(topic="smo", files={"smo.py": WORK[name]}, part="code") for name in names
        }
        return {name: grade(task) for name, task in tasks.items()}

    confine = confinement_problem() is None
    return with_grader(COURSE, COURSE.select(["smo"]), body, staff=staff, confine=confine)


@pytest.fixture(scope="module")
def results():
    return graded(WORK, staff=True)


def losing(result):
    return {item.function for item in result.items if item.status != "passed"}


@pytest.mark.parametrize("name", ["wrong", "raises", "unstarted", "broken", "loops"])
def test_right_callers_earn_their_marks_and_are_told_why(results, name):
    assert losing(results[name]) == {"box_bounds"}
    shown = for_student(combine("student-a", [results[name]])).items
    rescued = [item for item in shown if item.stood_in]
    assert {item.function for item in rescued} == {"smo_step", "smo_train"}
    assert {item.hidden for item in rescued} == {True, False}
    for item in rescued:
        assert item.stood_in == ("box_bounds",) and item.score == item.max_score
        assert "a right `box_bounds` standing in" in item.message


def test_a_wrong_caller_is_not_rescued_but_its_own_caller_is(results):
    assert losing(results["both wrong"]) == {"box_bounds", "smo_step"}
    items = [item for item in results["both wrong"].items if item.status != "passed"]
    assert first_to_fix(reversed(items))[0].function == "box_bounds"


def test_nothing_stands_in_for_a_call_that_the_reference_does_not_make(results):
    items = [i for i in results["passes its work on"].items if i.function == "max_kkt_violation"]
    assert not any(item.stood_in for item in items)
    assert any(item.failing_callees == ("box_bounds",) for item in items)


def test_what_a_stand_in_returned_never_reaches_the_student(results):
    outputs = {item.output for item in results["prints"].items if item.function == "smo_step"}
    assert outputs - {""} == {f"saw (0.0, {77 / 3})\n"}


def test_locally_the_deepest_failing_function_comes_first():
    for result in graded(["wrong", "loops"], staff=False).values():
        failing = [item for item in result.items if item.status != "passed"]
        assert {"box_bounds", "smo_step"} <= losing(result)
        assert not any(item.stood_in for item in result.items)
        assert first_to_fix(reversed(failing))[0].function == "box_bounds"


def test_locally_a_helper_that_passes_is_still_named_as_a_possible_cause():
    [result] = graded(["wrong on ten points"], staff=False).values()
    [item] = [item for item in result.items if item.status != "passed"]
    assert item.function == "smo_train"
    assert "also be in `box_bounds` or `max_kkt_violation` or `smo_step`" in item.advice


@pytest.mark.parametrize(
    ("topic_id", "mistake_id"),
    [
        ("backprop", "last_activation_skipped"),
        ("decision_tree", "zero_gain_is_no_split"),
        ("kkt", "negative_lambda_accepted"),
        ("lab_network", "divided_by_n_twice"),
        ("smo", "bounds_compared_exactly"),
        ("smo", "clipped_to_zero_and_c"),
    ],
)
def test_a_mistake_that_fails_a_caller_publicly_fails_its_own_function(topic_id, mistake_id):
    topic = COURSE.topic(topic_id)
    [mistake] = [each for each in load_mistakes(topic) if each.id == mistake_id]
    files = mistaken_sources(topic, mistake, reference_sources(topic))
    task = Task(topic=topic_id, files=files, part="code", only=mistake.function)
    result = with_grader(COURSE, [topic], lambda grade: grade(task), staff=False, confine=False)
    assert losing(result) == {mistake.function}


def test_stand_ins_are_installed_in_one_order_so_that_they_can_be_replayed():
    topic = COURSE.topic("smo")
    rules = StandInRules(topic, load_reference(topic, reference_sources(topic)), {})
    names = sorted(rules.allowed("smo_train"))
    assert {"box_bounds", "smo_step", "max_kkt_violation"} <= set(names)
    assert list(rules.callbacks(names[::-1], 1, set())) == names


def test_a_bug_in_an_imported_topic_costs_a_right_lab_nothing():
    lab = COURSE.topic("lab_bounds")
    right = reference_sources(lab)
    bug = {"vc_bound.py": with_body("vc_bound", "return 1.0", right["vc_bound.py"])}
    own = {"lab_bounds.py": with_body("gap_bounds", "delta /= 2", right["lab_bounds.py"])}

    def body(grade):
        works = (right | bug, right | own, right | bug | own)
        return [grade(Task(topic=lab.id, files=files, part="code")) for files in works]

    confine = confinement_problem() is None
    rescued, wrong, both = with_grader(COURSE, [lab], body, staff=True, confine=confine)
    assert not losing(rescued) and {i.stood_in for i in rescued.items} == {(), ("vc_bound",)}
    assert losing(wrong) == losing(both) == {"gap_bounds"}
    assert not any(item.stood_in or item.failing_callees for item in wrong.items)
