import json

from tests.commands import grade
from tests.grading.classes import write_class


def test_a_topic_left_out_earns_zero_and_is_brought_to_attention(tiny_course, tmp_path):
    submissions, out = write_class(tmp_path / "class", 1), tmp_path / "out"
    topics = "--topic", "moments", "--topic", "words"
    grade("run", submissions, "--out", out, *topics, "--unconfined", cwd=tiny_course.root)
    [student] = json.loads((out / "results.json").read_text())["students"]
    assert (student["score"], student["max_score"]) == (6, 8)
    assert "No file was found for words." in (out / "index.html").read_text()
