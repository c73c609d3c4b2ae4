"""Counting words."""


def count_words(text: str) -> int:
    """How many runs of non-space characters the text has."""
    # TODO: write this as the docstring says.
    raise NotImplementedError
