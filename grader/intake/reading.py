"""From a folder or zip of submissions to each student's work."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.intake.model import Intake
from grader.submission import Files, Submission
from grader.text import read_text


def read_submissions(
    source: Path,
    topic_ids: Sequence[str],
    *,
    other_topic_ids: Sequence[str] = (),
    stubs: Mapping[str, str] = {},
    worksheets: Mapping[str, str] = {},
) -> Intake:
    submissions = []
    for folder in sorted(path for path in source.iterdir() if path.is_dir()):
        work = {topic: files for topic in topic_ids if (files := read_workspace(folder, topic))}
        submissions.append(Submission(id=folder.name, work=work))
    return Intake("folders", tuple(submissions), (), ())


def read_workspace(folder: Path, topic_id: str, *, stub: str = "", worksheet: str = "") -> Files:
    names = (f"{topic_id}.py", f"{topic_id}.md")
    return {name: read_text(path) for name in names for path in folder.rglob(name)}
