"""How long a student waits: for an answer's reading in `grade open`, and for `grade check`.

Run it from the project's root: python -m benchmarks.student

`grade check` is compared with the released commit's, both on the released course.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.classroom import HERE, RELEASED, check_out_released, install
from benchmarks.grading import report, run
from grader.course import load_course
from grader.locations import PACKAGED_COURSE
from grader.questions import fill_worksheet, load_questions, model_answers

GRADE = [sys.executable, "-m", "grader"]
TOPIC = "softmax_ce"
ROUNDS = 31


def solved_workspace(grade: list[str], course: Path, folder: Path) -> Path:
    topic = load_course(course).topic(TOPIC)
    command = [*grade, "init", folder, "--course", course, "--topic", TOPIC]
    subprocess.run(command, check=True, capture_output=True)
    shutil.copy(topic.reference, folder / TOPIC)
    worksheet, answers = folder / TOPIC / topic.worksheet.name, model_answers(load_questions(topic))
    worksheet.write_text(fill_worksheet(worksheet.read_text("utf-8"), answers), "utf-8")
    return folder


def reading_seconds(folder: Path) -> list[float]:
    """The server's reply time for each keystroke of the longest model derivation."""
    questions = load_questions(load_course(PACKAGED_COURSE).topic(TOPIC))
    answers = model_answers(questions)
    derivations = [question.id for question in questions.questions if question.type == "derivation"]
    question = max(derivations, key=lambda name: len(answers[name]))
    command = [*GRADE, "open", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = urlsplit(server.stdout.readline().split()[1])
            connection = HTTPConnection(link.netloc)
            connection.request("GET", f"/topics/{TOPIC}?{link.query}")
            connection.getresponse().read()
            address = f"/topics/{TOPIC}/questions/{question}/reading?{link.query}"
            times = []
            for typed in range(len(answers[question]) + 1):
                body = json.dumps({"text": answers[question][:typed], "variant": 0})
                start = time.perf_counter()
                connection.request("POST", address, body)
                json.load(connection.getresponse())
                times.append(time.perf_counter() - start)
            return times[1:]  # The first waited for the page to finish loading.
        finally:
            server.terminate()


def check_seconds(grade: list[str], folder: Path, cores: int) -> list[float]:
    """The wait for a check that must read every answer afresh, and for the next one."""
    shutil.rmtree(folder / ".mlgrade/marked", ignore_errors=True)
    runs = [run([*grade, "check"], cores, folder) for _ in range(2)]
    if failed := [one.output for one in runs if "all of that passes" not in one.output]:
        sys.exit(f"The solved workspace did not pass:\n{failed[0]}")
    return [one.seconds for one in runs]


def compare_checks(programs: list[list[str]], folders: list[Path], cores: int) -> None:
    """The two releases take turns, so that a drift in the machine's speed slows both."""
    rounds = [list(map(check_seconds, programs, folders, [cores] * 2)) for _ in range(ROUNDS)]
    for place, edited in enumerate(("worksheet", "code")):
        ours, theirs = (statistics.median(r[side][place] for r in rounds) for side in (0, 1))
        label = f"Check after a {edited} edit, {'one core' if cores == 1 else 'two cores'}"
        report(label, f"{ours:.2f} s / {theirs:.2f} s at {RELEASED}", ours / theirs, "at most 1")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        times = reading_seconds(solved_workspace(GRADE, PACKAGED_COURSE, work / "today"))
        median, worst = statistics.median(times) * 1000, max(times) * 1000
        print(f"Reading, {len(times)} keystrokes: median {median:.0f} ms, worst {worst:.0f} ms")
        check_out_released(work / "course")
        install(work / "course", HERE / ".released")
        # Installed alike, since an editable install and the test libraries slow each start.
        install(HERE.parent, work / "current")
        programs = [[str(venv / "bin/grade")] for venv in (work / "current", HERE / ".released")]
        folders = [
            solved_workspace(p, work / "course", work / str(n)) for n, p in enumerate(programs)
        ]
        for cores in (2, 1):
            compare_checks(programs, folders, cores)


if __name__ == "__main__":
    main()
