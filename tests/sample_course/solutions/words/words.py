"""Counting words."""


def count_words(text: str) -> int:
    """How many runs of non-space characters the text has."""
    # BEGIN SOLUTION
    return len(text.split())
    # END SOLUTION
