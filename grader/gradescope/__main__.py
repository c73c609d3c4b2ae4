"""Grades one submission inside Gradescope's container. What it prints is for the staff only."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.course import Course, Topic, load_course
from grader.errors import GraderError, InputError
from grader.gradescope.archive import PLAN, Plan
from grader.gradescope.results import gradescope_results
from grader.grading import ONE_THREAD, GradeTask, Task, confinement_problem, with_grader
from grader.intake import read_workspace
from grader.results import UNSETTLED, TopicResult
from grader.text import read_text, write_text

# Of the container's 768 MB, the rest is for pytest, sympy and Gradescope's own harness.
MEMORY_MB = 400
_PRIVATE = ("source", "results", "submission", "submission_metadata.json")
_UNFINISHED = "grading stopped before it finished this topic. Tell the staff."


def main(root: Path, *, references: bool) -> None:
    os.environ.update(ONE_THREAD)  # the container sees cores that it may not use
    plan = msgspec.json.decode((root / "source" / PLAN).read_bytes(), type=Plan)
    course = load_course(root / "source" / "course")
    limits = replace(course.limits, memory_mb=min(course.limits.memory_mb, MEMORY_MB))
    course = replace(course, limits=limits)
    topics = course.select(plan.topics)

    def body(grade: GradeTask) -> None:
        if references:
            _prove(topics, grade)
        else:
            _grade_submission(root, course, topics, plan, grade)

    private = [root / name for name in _PRIVATE if (root / name).exists()]
    with_grader(course, topics, body, staff=True, confine=_isolate(private), hidden=private)


def _isolate(private: Sequence[Path]) -> bool:
    """Keep students' code out of these, and return whether confinement is what does it."""
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    if (problem := confinement_problem()) is None:
        print("Students' code is confined.")
        return True
    if sys.platform == "win32" or os.geteuid() != 0:
        raise GraderError(f"students' code cannot be confined ({problem}) or run as another user.")
    print(f"Students' code runs as `nobody`, and is not confined: {problem}")
    os.environ["MLGRADE_SANDBOX_USER"] = "nobody"
    return False


def _prove(topics: Sequence[Topic], grade: GradeTask) -> None:
    from grader.checks.engine import reference_sources  # numpy must see the thread limits

    for topic in topics:
        result = grade(Task(topic=topic.id, files=reference_sources(topic)))
        for item in result.items:
            if item.kind == "code" and item.status != "passed":
                raise GraderError(f"the reference fails {topic.id}/{item.id} here: {item.message}")
    print("Every reference passes its checks here.")


def _grade_submission(
    root: Path, course: Course, topics: Sequence[Topic], plan: Plan, grade: GradeTask
) -> None:
    path = root / "results" / "results.json"
    done: list[TopicResult] = []
    unmarked = {topic.id: _UNFINISHED for topic in topics}
    for topic in topics:
        warnings: list[str] = []
        try:
            files = _read(root / "submission", course, topic, warnings.append)
        except InputError as error:
            cause = str(error).removeprefix(f"{root / 'submission'}: ")
            unmarked[topic.id] = f"{cause} Mend that, and submit again."
        else:
            result = grade(Task(topic=topic.id, files=files))
            done.append(replace(result, warnings=(*warnings, *result.warnings)))
            del unmarked[topic.id]
            for item in result.items:
                if item.status in UNSETTLED:
                    print(f"{topic.id}/{item.id}: {item.status}: {item.message}")
        results = gradescope_results(done, unmarked, plan.weights, explain=course.explain)
        write_text(path, json.dumps(results, allow_nan=False, ensure_ascii=False, indent=1))


def _read(
    folder: Path, course: Course, topic: Topic, warn: Callable[[str], None]
) -> dict[str, str]:
    stub, worksheet = (read_text(p) if p.is_file() else "" for p in (topic.stub, topic.worksheet))
    others = [other.id for other in course.topics if other.id != topic.id]
    return dict(
        read_workspace(
            folder, topic.id, other_topic_ids=others, stub=stub, worksheet=worksheet, warn=warn
        )
    )


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), references="--references" in sys.argv[2:])
    except (InputError, GraderError) as failure:
        sys.exit(f"mlgrade: {failure}")
