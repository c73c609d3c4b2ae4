"""Checks that you can run yourself, with `grade check` or `pytest`."""

from numbers import Integral, Real

import numpy as np

from grader.checks import assert_close, check

LESSON = np.array([[1.0, 0], [2, 1], [3, 0], [4, 1], [5, 1], [6, 0]]), np.array([0, 0, 1, 1, 1, 0])
LESSON_GAIN = np.log(2) - 4 / 6 * (np.log(4) - 3 / 4 * np.log(3))
XOR = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def is_leaf(node):
    """Whether a node is a leaf, once it is known to be well formed."""
    assert isinstance(node, dict), "Every node must be a dict, and so must every leaf."
    if node.get("left") is None and node.get("right") is None:
        assert isinstance(node.get("label"), Integral), 'A leaf needs an integer "label".'
        return True
    assert isinstance(node.get("feature"), Integral), 'A split needs an integer "feature".'
    assert isinstance(node.get("threshold"), Real), 'A split needs a number as its "threshold".'
    assert {"left", "right"} <= node.keys(), 'A split needs both a "left" and a "right".'
    return False


def outline(node):
    """A tree's labels as nested pairs of (left, right)."""
    return int(node["label"]) if is_leaf(node) else (outline(node["left"]), outline(node["right"]))


def assert_outline(tree, expected):
    found = outline(tree)
    assert found == expected, f"As (left, right) pairs, the leaves are {found}, not {expected}."


def assert_question(feature, threshold, expected, low, high):
    assert_close(int(feature), expected, "the feature")
    assert low <= threshold < high, f"The threshold {threshold} is not between {low} and {high}."


@check("entropy")
def test_entropy_by_hand(student):
    """The distribution $(1/2, 1/4, 1/4)$ has the entropy $\\frac32\\ln 2$."""
    assert_close(student.entropy(np.array([0.5, 0.25, 0.25])), 1.5 * np.log(2))


@check("entropy")
def test_impossible_outcome(student):
    """An outcome of probability zero adds nothing."""
    assert_close(student.entropy(np.array([0.5, 0, 0.5])), np.log(2))


@check("information_gain")
def test_gain_by_hand(student):
    """The lesson's best question gains 0.318 nats, and the docstring's gains $\\frac12\\ln 2$."""
    X, y = LESSON
    assert_close(student.information_gain(X[:, 0] <= 2.5, y), LESSON_GAIN)
    gain = student.information_gain(np.array([7, 7, -1, 3]), np.array([0, 1, 0, 1]))
    assert_close(gain, np.log(2) / 2)


@check("best_split")
def test_lesson_split(student):
    """The lesson's data are best split on feature 0, between 2 and 3. XOR splits with gain 0."""
    split = student.best_split(*LESSON)
    assert split is not None, "The result is None, but these rows can be split."
    assert_question(*split[:2], expected=0, low=2, high=3)
    assert_close(split[2], LESSON_GAIN, "the gain")
    split = student.best_split(*XOR)
    assert split is not None, "The result is None for XOR, but a split with no gain is a split."
    assert_close(split[2], 0, "the gain on XOR")


@check("fit_tree")
def test_lesson_tree(student):
    """The lesson's data give the lesson's tree, or its first split when the depth limit is 1."""
    tree = student.fit_tree(*LESSON, None)
    assert_outline(tree, (0, (1, 0)))
    assert_question(tree["feature"], tree["threshold"], expected=0, low=2, high=3)
    assert_question(tree["right"]["feature"], tree["right"]["threshold"], expected=0, low=5, high=6)
    assert_outline(student.fit_tree(*LESSON, 1), (0, 1))


@check("fit_tree")
def test_xor_at_depth_two(student):
    """A tree of depth 2 fits XOR.

    Either first split has a gain of zero. That must not stop growth.
    """
    assert_outline(student.fit_tree(*XOR, 2), ((0, 1), (1, 0)))


@check("predict_tree")
def test_lesson_predictions(student):
    """The lesson's tree sends new points to the right leaves."""
    right = {"feature": 0, "threshold": 5.5, "left": {"label": 1}, "right": {"label": 0}}
    tree = {"feature": 0, "threshold": 2.5, "left": {"label": 0}, "right": right}
    X = np.array([[2.6, 9], [-4, 3], [8, 0], [5.5, 1]])
    assert_close(student.predict_tree(tree, X), [1, 0, 0, 1])
