"""Assembles a bundle in memory: a ready workspace, and the engine with just those exercises."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.authoring import topic_table
from grader.course import FORMAT, Course, Topic, released_files, requirements_of, unreleased_files
from grader.errors import InputError
from grader.grading import require_solutions
from grader.release.leaks import objections
from grader.release.wheel import stamped_wheel
from grader.workspace import (
    SETTINGS,
    WorkspaceSettings,
    as_json,
    common_handout,
    content_fingerprint,
    topic_handout,
)

_README = """\
# {title}

Each folder here is one topic: a lesson (`README.md`), code to write, and any worksheet to fill in.
You need Python 3.11 or later. If it refuses to install packages, first run `python -m venv .venv`
and activate that: `source .venv/bin/activate`, or `.venv\\Scripts\\activate` on Windows.

In this folder, install the grader, give your id, and check the first topic:

```sh
python -m pip install {wheel}
grade init . --student YOUR_ID
grade check
```

Your id names your hand-in, and draws your own numbers for the questions.
If your shell cannot find `grade`, write `python -m grader` in its place.

| Command | Does |
|---|---|
| `grade open` | Opens the lessons, the questions and your results in a browser |
| `grade check --watch` | Checks whenever you save, and says what to do next |
| `grade check --html` | Writes a page with the lesson, your results and a figure |
| `grade hint` | Shows one more hint |
| `grade list` | Shows your progress |
| `grade submit` | Writes the zip to upload |

[NOTATION.md](NOTATION.md) says how to type formulas. Plain `pytest` works here too, and so does
your editor's debugger.

If you prefer Jupyter, open a topic's `.ipynb` and do all of that topic there. Its kernel must be
the Python that you installed the grader in.

## If you have an earlier bundle

Do not copy this folder over your work. Run the install command above, and then
`grade init YOUR_OLD_FOLDER`. That adds the new topics there, and overwrites nothing of yours.
"""


@dataclass(frozen=True)
class Bundle:
    name: str
    stamp: str  # differs whenever the contents do
    files: Mapping[str, bytes]
    left_out: tuple[Path, ...]  # in the exercises' folders, but not on the allow-list


def make_bundle(course: Course, topics: Sequence[Topic]) -> Bundle:
    require_solutions(topics)
    if found := objections(course, topics):
        raise InputError("\n  ".join(["nothing was released.", *found]))
    allowed = [path for topic in topics for path in released_files(topic).values()]
    packaged = {"course.toml": _course_file(course, topics).encode()}
    packaged |= {path.relative_to(course.root).as_posix(): path.read_bytes() for path in allowed}

    files = common_handout(course)
    for topic in topics:
        files |= topic_handout(topic, None, [one.id for one in topics], notebook=True)
    handed_out = {name: content_fingerprint(content) for name, content in files.items()}
    files[SETTINGS] = as_json(WorkspaceSettings(handed_out=handed_out)).encode()
    stamp, wheel, content = stamped_wheel(packaged, requirements_of(topics))
    files[wheel] = content
    files["README.md"] = _README.format(title=course.title, wheel=wheel).encode()
    left_out = [path for topic in topics for path in unreleased_files(topic)]
    return Bundle(_slug(course.title), stamp, files, tuple(left_out))


def _course_file(course: Course, topics: Sequence[Topic]) -> str:
    """Written afresh, so that the staff's comments and unreleased topics stay behind."""

    def setting(name: str, value: object) -> str:
        return f"{name} = {json.dumps(value, ensure_ascii=False)}"

    lines = [setting("format", FORMAT), setting("title", course.title)]
    lines += [setting("seed", course.seed), "", "[limits]"]
    lines += [
        setting(name, getattr(course.limits, name)) for name in course.limits.__struct_fields__
    ]
    for unit in course.units:
        if own := [topic.id for topic in topics if topic.id in unit.topics]:
            lines += ["", "[[units]]", setting("title", unit.title), setting("topics", own)]
    for topic in topics:
        lines.append(topic_table(topic))
    return "\n".join(lines) + "\n"


def _slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:40].strip("-") or "bundle"
