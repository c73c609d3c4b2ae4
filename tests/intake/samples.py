"""Synthetic submissions."""

import io
import json
import zipfile

from grader.intake import read_submissions

STUB = "def box_bounds():\n    raise NotImplementedError\n\n\n"
STUB += "def smo_step():\n    raise NotImplementedError\n"
CODE = STUB.replace("raise NotImplementedError", "return 1")
OTHER = STUB.replace("raise NotImplementedError", "return 2")
HALF = STUB.replace("raise NotImplementedError", "return 3", 1)
KKT = "def check_kkt():\n    return set()\n"
BLANK = "# SMO\n\n## Question 1: The step\n\nDerive the step.\n\n```answer step\n\n```\n"
SHEET = BLANK.replace("step\n\n```", "step\nx + 1\n```")


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def notebook(*sources):
    cells = [{"cell_type": "markdown", "source": ["Some prose"]}]
    cells += [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return json.dumps({"cells": cells, "nbformat": 4})


def read(source):
    return read_submissions(
        source, ["smo"], other_topic_ids=["kkt"], stubs={"smo": STUB}, worksheets={"smo": BLANK}
    )


def work(intake):
    return {submission.id: submission.work.get("smo") for submission in intake.submissions}


def messages(intake, kind="flag"):
    return "\n".join(notice.message for notice in intake.notices if notice.kind == kind)
