import zipfile

from grader.intake import read_submissions
from tests.workspace.kit import answer, run, write_body


def test_the_zip_holds_the_work_and_its_helpers_under_the_students_id(work, monkeypatch):
    run("init", ".", "--student", "student-a")
    code = work / "words/words.py"
    write_body(code, "from tools import size; return size(text)  # naïve")
    text = code.read_text()
    code.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    (work / "tools.py").write_text("def size(text): return len(text.split())\n")
    (work / "scratch.py").write_text("print(1)\n")
    monkeypatch.chdir(work / "moments")
    output = run("submit")
    assert "left out: moments" in output and "`scratch.py` is left out" in output
    renamed = (work / "student-a.zip").rename(work / "upload.zip")
    [submission] = read_submissions(renamed, ["moments", "words"]).submissions
    assert submission.id == "student-a"
    assert submission.work == {
        "words": {"words.py": text, "tools.py": (work / "tools.py").read_text()}
    }


def test_it_warns_of_all_that_would_earn_nothing(work):
    write_body(work / "moments/moments.py", "return X")
    answer(work / "moments/moments.md", expand="= (x - * m")
    output = run("submit", "--topic", "moments")
    assert [line.removeprefix("Warning: moments: ") for line in output.splitlines()[1:-1]] == [
        "not written: `variance`",
        "failing public checks: `column_means`",
        "not answered: question 1",
        "not readable: question 2",
    ]


def test_it_replaces_an_earlier_submission_and_nothing_else(work):
    for body in ("return 1", "return 2"):
        (work / "words/words.py").write_text(f"def count_words(text): {body}")
        run("submit")
    with zipfile.ZipFile(work / "submission.zip") as archive:
        assert archive.read("words/words.py").endswith(b"return 2")
    (work / "photos.zip").write_text("mine")
    assert "no earlier submission" in run("submit", "--out", "photos.zip", expect=2)
    assert "ends in .zip" in run("submit", "--out", "words/words.py", expect=2)
