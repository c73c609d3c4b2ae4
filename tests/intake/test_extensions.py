from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.intake import Extension, parse_time, read_extensions

ZONE = ZoneInfo("America/New_York")


@pytest.fixture
def extensions(tmp_path):
    def extensions(text, **options):
        (tmp_path / "extensions.csv").write_text(text, encoding="utf-8")
        return read_extensions(tmp_path / "extensions.csv", ZONE, **options)

    return extensions


@pytest.mark.parametrize(
    "text",
    [
        *("2026-02-13 17:30", "2026/2/13 5:30pm", "13.02.2026 17.30", "2/13/26 5:30\u202fPM"),
        *("Friday, 13 February 2026, 5:30 PM", "Feb 13th, 2026 at 17:30 EST", "13-Feb-26 17:30"),
        *("2026-02-13T22:30Z", "2026-02-14 00:30 UTC+2", "46066.729167", "13-02-2026 17:30"),
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_time(text, ZONE) == datetime(2026, 2, 13, 17, 30, tzinfo=ZONE)


@pytest.mark.parametrize("text", ["2026-02-13", "13 Feb 2026", "2026-02-13 24:00", "46066"])
def test_a_date_is_the_end_of_its_day(text):
    assert parse_time(text, ZONE) == datetime(2026, 2, 13, 23, 59, 59, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2026", "2026-02-01 or 2026-01-02"),
        ("01 02 2026", "2026-02-01 or 2026-01-02"),
        ("26-02-13", "which part is the year"),
        ("March 2", "needs a year"),
        ("2026-02-30", "not a date"),
        ("2026-13-02", "not a date"),
        ("2026-02-13 midnight", "not a date"),
        ("2026-03-08 02:30", "does not exist"),
        ("2026-11-01 01:30", "01:30-04:00 or 2026-11-01 01:30-05:00"),
        ("2026-02-13 17:30 PST", "is on EST"),
    ],
)
def test_doubtful_times_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(text, ZONE)


def test_an_abbreviation_settles_a_repeated_hour():
    assert parse_time("2026-11-01 01:30 EST", ZONE).utcoffset() == timedelta(hours=-5)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0129/-.:+ TZ", "2026-03-02 ", "Mar", "pm", "99", "12:30"])))
def test_any_text_is_a_time_or_an_input_error(pieces):
    with suppress(InputError):
        assert parse_time("".join(pieces), ZONE).tzinfo is ZONE


def test_deadlines_and_lengths(extensions):
    text = "Extensions\nStudent;New deadline;Extra days;Hours;Reason\n"
    text += "007;2026-03-02 17:00;;;Ill\nstudent-b;;1,5;2;\n"
    assert extensions(text) == (
        Extension(
            student="007", deadline=datetime(2026, 3, 2, 17, tzinfo=ZONE), reason="Ill", line=3
        ),
        Extension(student="student-b", extra=timedelta(hours=38), line=4),
    )


def test_one_column_for_both(extensions):
    first, second = extensions("id,extension\na,+2 days 3h\nb,2 Mar 2026\n")
    assert (first.extra, second.deadline.day) == (timedelta(hours=51), 2)


def test_the_column_or_the_caller_settles_the_order(extensions):
    text = "student,deadline\na,01/02/2026\n"
    assert extensions(text + "b,13/02/2026\n")[0].deadline.month == 2
    assert extensions(text + "b,02/13/2026\n")[0].deadline.month == 1
    assert extensions(text, day_first=True)[0].deadline.month == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,deadline\na,01/02/2026\n", ":2: `01/02/2026` could have the day or the month"),
        ("student,deadline\na,1/2/2026\nb,13/2/2026\nc,2/13/2026\n", ":2: `1/2/2026` could"),
        ("student,reason\na,ill\n", ":1: the header needs"),
        ("student,extension\na,2\n", "has no unit"),
        ("student,days\na,-2\n", "not a length of time"),
        ("student,days\na,\n", "neither"),
        ("student,days\n,2\n", "names no student"),
        ("student,days,deadline\na,2,2026-03-02\n", "both"),
        ("student,days\na,2\nA,3\n", ":3: `A` has a different extension on line 2"),
    ],
)
def test_a_bad_row_names_its_line(extensions, text, cause):
    with pytest.raises(InputError, match=cause):
        extensions(text)


def test_a_pasted_table_with_a_total(extensions):
    [extension] = extensions("```csv\nstudent,days\na,１．５\nTotal,1.5\n```\n")
    assert (extension.student, extension.extra) == ("a", timedelta(hours=36))
