from grader.checks import assert_close, check


@check("count_words")
def test_three_words(student):
    """A phrase of three words counts as three."""
    assert_close(student.count_words("one two three"), 3)
