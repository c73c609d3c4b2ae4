from grader.checks import assert_close, check


@check("count_words")
def test_extra_spaces(student):
    """Extra spaces add no words."""
    assert_close(student.count_words("  hidden   input "), 2)
