"""From a release, through a new environment, to a mark."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from grader.course import load_course
from grader.grading import confinement_problem
from grader.locations import PACKAGED_COURSE
from tests.commands import grade
from tests.workspace.kit import run, solve


def dependencies(name, found):
    for requirement in map(Requirement, metadata.requires(name) or ()):
        wanted = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if wanted and requirement.name.lower() not in found:
            found[requirement.name.lower()] = metadata.distribution(requirement.name)
            dependencies(requirement.name, found)
    return found


def new_environment(folder):
    """A real venv with just the declared libraries, linked in to spare the test a download."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    for distribution in dependencies("mlgrade", {}).values():
        for file in distribution.files:
            source, target = Path(file.locate()), packages / file
            if ".." not in file.parts and source.is_file() and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                try:
                    target.hardlink_to(source)
                except OSError:
                    shutil.copy2(source, target)
    return {
        "PATH": f"{folder / 'bin'}{os.pathsep}{os.defpath}",
        "HOME": str(folder),
        "PIP_NO_INDEX": "1",
        "PIP_NO_COMPILE": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }


@pytest.mark.skipif(bool(confinement_problem()), reason="`grade run` needs confinement")
def test_a_student_with_only_the_bundle_earns_full_marks(tmp_path):
    course = load_course(PACKAGED_COURSE)
    variables = new_environment(tmp_path / "venv")

    def student(line, folder, expect=0):
        done = subprocess.run(
            shlex.split(line), cwd=folder, env=variables, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout

    def receive(*topics):
        chosen = [word for topic in topics for word in ("--topic", topic)]
        run("release", "--course", course.root, "--out", tmp_path / "handout", *chosen)
        with zipfile.ZipFile(next(tmp_path.glob("handout/*.zip"))) as archive:
            archive.extractall(tmp_path / "home")
            folder = tmp_path / "home" / archive.namelist()[0].split("/")[0]
        readme = (folder / "README.md").read_text(encoding="utf-8")
        install, check = re.search(r"```sh\n(.*)\n(.*)\n```", readme).groups()
        student(install, folder)
        return folder, check

    work, check = receive("softmax_ce")
    assert "not started" in student(check, work, expect=1)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/grader/**/solutions"))
    student("grade init . --student student-a", work)
    solve(work, course.topic("softmax_ce"), "student-a")
    student(check, work)

    later, _ = receive("softmax_ce", "vc_bound")
    assert "Added 1 topic" in student(f"grade init '{work}'", later)
    assert "1 of 2 topics done" in student("grade list", work)
    assert "softmax_ce:" not in student("grade submit", work)

    (tmp_path / "class").mkdir()
    shutil.copy(work / "student-a.zip", tmp_path / "class")
    arguments = "--course", course.root, "--topic", "softmax_ce", "--jobs", 1
    grade("run", "class", "--out", "marks", *arguments, cwd=tmp_path)
    [result] = json.loads((tmp_path / "marks/results.json").read_text())["students"]
    assert result["id"] == "student-a" and result["score"] == result["max_score"] > 0
    assert {item["hidden"] for item in result["items"] if item["kind"] == "code"} == {True, False}
