import itertools

import numpy as np

from grader.checks import assert_close, check


def all_labelings(n):
    return np.array(list(itertools.product([-1, 1], repeat=n)))


@check("count_labelings", points=2)
def test_labelings_of_any_class(student, reference, rng):
    """Labelings are counted rightly for any shape, with repeats and with floats.

    Count distinct rows. A labeling and its opposite are different, as are two with the same sum.
    """
    for shape in [(30, 4), (6, 6), (1, 5), (9, 1), (40, 7)]:
        predictions = rng.choice([-1.0, 1.0], size=shape)
        assert_close(student.count_labelings(predictions), reference.count_labelings(predictions))
    assert_close(student.count_labelings(np.ones((4, 3), dtype=int)), 1)


@check("count_labelings")
def test_labelings_of_many_points(student):
    """Long labelings that differ in one place are told apart.

    Hundreds of signs do not fit in one machine integer or float.
    """
    predictions = 1 - 2 * np.eye(150, dtype=int)
    assert_close(student.count_labelings(np.vstack([predictions, predictions[:5]])), 150)


@check("vc_dimension", points=2)
def test_dimension_of_any_class(student, reference, rng):
    """The dimension is right for irregular classes.

    The shattered set may be any of the columns, and many rows do not imply a large dimension. A
    shattered set that cannot be extended need not be the largest one.
    """
    for shape in [(6, 6), (12, 7), (25, 6), (9, 3), (60, 8)]:
        predictions = rng.choice([-1.0, 1.0], size=shape, p=[0.3, 0.7])
        assert_close(student.vc_dimension(predictions), reference.vc_dimension(predictions))
    scattered = np.ones((8, 10), dtype=int)
    scattered[:, [1, 4, 9]] = all_labelings(3)
    assert_close(student.vc_dimension(scattered), 3)
    assert_close(student.vc_dimension(1 - 2 * np.eye(9, dtype=int)), 1)
    # The decoy is shattered together with a, but belongs to no shattered triple.
    a, b, c = all_labelings(3).T
    decoy = np.minimum(b, c)
    assert_close(student.vc_dimension(np.column_stack([decoy, a, decoy, b, c, decoy])), 3)
    assert_close(student.vc_dimension(all_labelings(6)[:, [0, 1, 2, 2, 3, 4, 5]]), 6)


@check("vc_dimension", points=2)
def test_dimension_at_the_ends(student):
    """The dimension can be 0, or all of the points, or just one short of that.

    Try one function, then every labeling, then every labeling but one.
    """
    assert_close(student.vc_dimension(np.array([[1, -1, 1]])), 0)
    assert_close(student.vc_dimension(np.array([[1, -1]] * 4)), 0)
    assert_close(student.vc_dimension(all_labelings(1)), 1)
    assert_close(student.vc_dimension(all_labelings(4)), 4)
    assert_close(student.vc_dimension(all_labelings(4)[[1, *range(1, 16)]]), 3)


@check("sauer_bound", points=2)
def test_sauer_for_small_numbers(student, reference):
    """Sauer's sum is right when $d$ is 0, below $n$, equal to it or above it.

    The sum runs from 0 to $d$ inclusive, and is $2^n$ when $n \\le d$.
    """
    for n, d in [(12, 5), (7, 6), (9, 1), (6, 6), (2, 9), (5, 0), (0, 0), (0, 3)]:
        assert_close(student.sauer_bound(n, d), reference.sauer_bound(n, d))


@check("sauer_bound", points=2)
def test_sauer_is_exact(student, reference):
    """Sauer's sum is exact to the last of thousands of digits.

    Use Python integers throughout: no `/`, no floats, and no numpy integers.
    """
    for n, d in [(100, 30), (2000, 12), (70, 80), (2 * 10**9, 1000)]:
        assert_close(student.sauer_bound(n, d), reference.sauer_bound(n, d))


@check("vc_bound", points=2)
def test_bound_for_ordinary_sizes(student, reference):
    """The bound is right for ordinary sizes, and for samples smaller than the dimension.

    Use the exact Sauer sum on $2n$ points, and do not clip the result.
    """
    for case in [(5000, 10, 0.01), (200, 1, 0.5), (3, 20, 0.1), (8, 10, 0.2), (1, 0, 0.9)]:
        assert_close(student.vc_bound(*case), reference.vc_bound(*case))


@check("vc_bound", points=2)
def test_bound_for_huge_sizes(student, reference):
    """The bound is accurate up to $n = 10^9$ and $d = 1000$.

    Sauer's sum is then far too large for a float, but its logarithm is not.
    """
    for case in [(10**9, 1000, 0.05), (10**6, 200, 1e-10), (10**9, 1, 0.3), (700, 1000, 0.01)]:
        assert_close(student.vc_bound(*case), reference.vc_bound(*case), atol=0)


def between_bounds(reference, n, d, delta):
    """An eps whose answer is n, and which no rounding error can move to a neighbour."""
    return (reference.vc_bound(n, d, delta) + reference.vc_bound(n - 1, d, delta)) / 2


@check("vc_sample_size", points=2)
def test_sample_size_is_least(student, reference, rng):
    """The sample size is the least that works.

    Check your answer $n$ both ways: the bound holds at $n$, and fails at $n - 1$.
    """
    sizes = [int(n) for n in rng.integers(50, 5000, size=3)]
    for n, d, delta in [*((n, 4, 0.1) for n in sizes), (1024, 2, 0.01), (1025, 0, 0.3)]:
        assert_close(student.vc_sample_size(between_bounds(reference, n, d, delta), d, delta), n)


@check("vc_sample_size")
def test_tiny_sample_sizes(student, reference):
    """A generous `eps` gives 1, 2 or 3, even when that is less than $d$.

    Start the search at $n = 1$.
    """
    assert_close(student.vc_sample_size(50.0, 5, 0.1), 1)
    for n in (2, 3):
        assert_close(student.vc_sample_size(between_bounds(reference, n, 5, 0.1), 5, 0.1), n)


@check("vc_sample_size", cpu_seconds=10)
def test_huge_sample_sizes(student, reference):
    """A sample size in the hundreds of millions is found exactly, and in time.

    Doubling and then bisecting takes about sixty evaluations of the bound.
    """
    for n, d in [(987_654_321, 3), (123_456_789, 150)]:
        assert_close(student.vc_sample_size(between_bounds(reference, n, d, 0.05), d, 0.05), n)
