import json

import pytest

import grader
from grader.errors import InputError
from tests.workspace.kit import run, snapshot, solve


@pytest.fixture
def cell(tmp_path):
    def execute(source):
        path = tmp_path / f"cell_{abs(hash(source))}.py"
        path.write_text(source)
        namespace = {"__name__": "__main__"}
        exec(compile(source, path, "exec"), namespace)
        return namespace

    return execute


def statuses(report):
    return [item["status"] for item in report.to_dict()["items"] if item["kind"] == "code"]


def test_it_is_the_same_check_as_the_commands(course, work):
    solve(work, course.topic("words"))
    report = grader.check("words")
    assert report and report.passed
    assert f"{report}\n" == run("check", "--topic", "words")
    assert report.to_dict() == json.loads(run("check", "--topic", "words", "--json"))
    assert 'class="mlg' in report._repr_html_()
    assert not grader.check(folder=work / "moments")


def test_functions_bring_what_they_use_and_change_no_file(work, cell):
    before = snapshot(work)
    defined = cell(
        "import numpy as xp\nfrom math import fsum as total\nPOWER = 2\nEDGE = float('inf')\n"
        "x = object()\nsquare = lambda v: v**POWER\n"
        "def mean(x): return min(total(x) / len(x), EDGE)\n"
        "def variance(x: xp.ndarray): return mean([square(v - mean(x)) for v in xp.array(x)])\n"
    )
    report = grader.check("moments", defined["variance"])
    assert statuses(report) == ["not_started", "passed"]
    assert "saved files only" in str(report) and snapshot(work) == before


def test_functions_obey_the_courses_rules(work, cell):
    defined = cell("from numpy import var\ndef variance(x): return var(x)\n")
    report = grader.check("moments", defined["variance"])
    assert statuses(report)[1] == "failed" and "numpy.var" in str(report)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "import numpy\nA = numpy.ones(2)\ndef variance(x): return A",
            "`A`, which `variance` uses",
        ),
        ("def f(n):\n def variance(x): return n\n return variance\nvariance = f(1)", "made by"),
        ("exec('def variance(x): return 1')", "not available"),
        ("def varience(x): return 1\nvariance = varience", "Did you mean `variance`"),
        ("n = 1\ndef variance(x, k=n): return k\nn = 2", "default"),
    ],
)
def test_what_cannot_be_copied_is_refused(work, cell, source, expected):
    with pytest.raises(InputError, match=expected):
        grader.check("moments", cell(source)["variance"])


@pytest.mark.parametrize("confinement", ["", "off"])
def test_a_saved_notebook_may_call_it(work, monkeypatch, confinement):
    monkeypatch.setenv("MLGRADE_CONFINEMENT", confinement)
    sources = [
        "import grader",
        "def count_words(t): return len(t.split())",
        "grader.check('words')",
    ]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    (work / "words/words.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    report = grader.check("words")
    assert report.passed and report.to_dict()["warnings"] == []
