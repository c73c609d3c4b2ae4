import csv
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.exports.cells import delimited
from grader.exports.plain import write_grades, write_results
from tests.gradebook.classes import handed_in


def read(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@settings(derandomize=True, max_examples=300, database=None)
@given(st.lists(st.text("=+-@ \t\r\n;,\"'a(", max_size=6), min_size=2, max_size=3))
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(row):
    text = delimited([row])
    assert [cell.replace("'", "") for cell in read(text)[0]] == [c.replace("'", "") for c in row]
    for delimiter in ",;\t":
        for cells in read(text, delimiter):
            for cell in cells:
                assert cell.split(",")[0] == "-" or not cell.lstrip().startswith(tuple("=+-@"))


def test_numbers_and_ordinary_text_are_unchanged():
    row = ["-2.5", "007", "-", "a-b@example.edu", "Zoë; O'Neil"]
    assert read(delimited([row])) == [row]


def test_grades_csv_leaves_what_is_ungraded_empty(hw, tmp_path):
    hw.set(roster="id,name\n007,=cmd()\nb,\nc,\n", topics=["moments=1", "words=2"])
    hw.run(handed_in("007", moments="1 0"), handed_in("b", words="x 3"))
    write_grades(tmp_path / "grades.csv", hw.standings)
    assert (tmp_path / "grades.csv").read_text(encoding="utf-8").splitlines() == [
        "id,name,score,max_score,state,late_percent,submitted_at,notes,topic:moments,topic:words",
        "007,'=cmd(),2.2,3,graded,0,,,0.2,2",
        "b,,,3,needs_review,0,,,1,",
        "c,,,3,missing,0,,,,",
    ]


def test_results_json_has_the_contracts_fields_with_adjustments_applied(hw, tmp_path):
    hw.set(roster="id\na\nb\n", penalty="50%")
    hw.run(handed_in("a", words="0 x", late=True))
    hw.adjust("a", "item", "words/second", 1)
    write_results(tmp_path / "results.json", hw.standings)
    results = json.loads((tmp_path / "results.json").read_bytes())
    [student] = results["students"]
    assert results["format"] == 1
    assert [student[key] for key in ("id", "score", "max_score", "grade")] == ["a", 6, 10, 3]
    promised = {"topic": "words", "id": "second", "kind": "quiz", "function": None}
    promised |= {"status": "partial", "score": 1, "max_score": 3, "mistake": None}
    promised |= {"message": "Marked by the staff: agreed"}
    assert student["items"][-1].items() >= promised.items()
    assert [(s["id"], s["grade"]) for s in results["without_results"]] == [("b", None)]
