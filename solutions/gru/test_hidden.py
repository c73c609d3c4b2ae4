import numpy as np

from exercises.gru.test_public import make_params
from grader.checks import assert_close, check

# (m, p). Equal sizes hide a transpose from numpy, and sizes of 1 invite a stray squeeze.
SIZES = [(4, 3), (2, 5), (3, 3), (1, 2), (3, 1), (1, 1)]


def random_params(rng, m, p, scale=0.7):
    return make_params(m, p, lambda shape: scale * rng.normal(size=shape))


def steps(rng):
    """Tuples (g, x, h, params). The last holds integers only."""
    for m, p in SIZES:
        yield rng.normal(size=m), rng.normal(size=p), rng.normal(size=m), random_params(rng, m, p)
    params = make_params(3, 2, lambda shape: rng.integers(-1, 2, size=shape))
    yield np.array([3, -1, 2]), np.array([1, -1]), np.array([2, 0, -1]), params


def saturated_step(rng):
    """The first four units take the four extreme settings of the gates. The fifth is ordinary."""
    params = random_params(rng, 5, 2)
    params["b_z"] = np.array([3000.0, 3000, -3000, -3000, 0])
    params["b_r"] = np.array([3000.0, -3000, 3000, -3000, 0])
    params["b_c"][:2] = 2000, -2000
    return rng.normal(size=5), rng.normal(size=2), rng.normal(size=5), params


@check("rnn_step", points=2)
def test_plain_step_of_any_size(student, reference, rng):
    """The plain step is right for any sizes, for integers and for huge activations.

    Each matrix stands to the left of its vector. `np.tanh` does not overflow, but `np.exp` does.
    """
    for _, x, h, params in [*steps(rng), saturated_step(rng)]:
        problem = x, h, params["W_c"], params["U_c"], params["b_c"]
        assert_close(student.rnn_step(*problem), reference.rnn_step(*problem))


@check("gru_step", points=3)
def test_step_of_any_size(student, reference, rng):
    """The GRU's step is right for any sizes, and for integers.

    Each of $z$, $r$ and $c$ has its own three parameters. Only the candidate sees the reset state.
    """
    for _, *problem in steps(rng):
        assert_close(student.gru_step(*problem), reference.gru_step(*problem))


@check("gru_step")
def test_saturated_gates(student, reference, rng):
    """The step is right when gates are fully open or shut.

    With $z = 1$ a unit keeps its state, and with $z = 0$ it takes the candidate. Use the given
    `sigmoid`, which cannot overflow.
    """
    _, *problem = saturated_step(rng)
    assert_close(student.gru_step(*problem), reference.gru_step(*problem))


@check("gru_sequence", points=3)
def test_sequence_of_any_size(student, reference, rng):
    """Every state of a sequence is right, from any initial state.

    Carry the state from step to step, and return one row for each input.
    """
    for length, (m, p) in zip([6, 2, 3, 5, 1, 4], SIZES, strict=True):
        problem = rng.normal(size=(length, p)), rng.normal(size=m), random_params(rng, m, p)
        assert_close(student.gru_sequence(*problem), reference.gru_sequence(*problem))


@check("gru_sequence")
def test_empty_and_integer_sequences(student, reference, rng):
    """An empty sequence gives shape `(0, m)`, and integer arguments give fractional states.

    `np.array([])` has shape `(0,)`. An array made like `h0` or `X` may hold only integers.
    """
    h0, params = np.array([1, 0, -2]), random_params(rng, 3, 2)
    for X in (np.zeros((0, 2)), np.array([[1, 0], [0, 1], [2, -1], [0, 0]])):
        assert_close(student.gru_sequence(X, h0, params), reference.gru_sequence(X, h0, params))


@check("gru_sequence")
def test_long_memory(student, reference, rng):
    """A unit whose update gate stays at 1 keeps its state for over a thousand steps.

    Use a loop: recursion does not reach that far. Nothing should reset or clip the state.
    """
    # Small weights make the second unit forget, so that rounding differences cannot grow.
    params = random_params(rng, 2, 1, scale=0.1) | {"b_z": np.array([60.0, 0])}
    problem = rng.normal(size=(1100, 1)), np.array([2.5, 0]), params
    assert_close(student.gru_sequence(*problem), reference.gru_sequence(*problem))


@check("gru_step_backward", points=2)
def test_input_gradient(student, reference, rng):
    """The gradient for the input is right.

    The input feeds both gates and the candidate.
    """
    for problem in steps(rng):
        dx, _, _ = student.gru_step_backward(*problem)
        assert_close(dx, reference.gru_step_backward(*problem)[0], "dx")


@check("gru_step_backward", points=3)
def test_state_gradient(student, reference, rng):
    """The gradient for the old state is right.

    Add four paths: the direct one, the one through the candidate, and one through each gate.
    """
    for problem in steps(rng):
        _, dh, _ = student.gru_step_backward(*problem)
        assert_close(dh, reference.gru_step_backward(*problem)[1], "dh")


@check("gru_step_backward", points=3)
def test_parameter_gradients(student, reference, rng):
    """The gradients for all nine parameters are right.

    Each matrix's gradient is an outer product with the vector that it multiplied.
    """
    for problem in steps(rng):
        _, _, grads = student.gru_step_backward(*problem)
        assert_close(grads, reference.gru_step_backward(*problem)[2], "`grads`")


@check("gru_step_backward")
def test_gradients_at_saturated_gates(student, reference, rng):
    """The gradients are right when gates are fully open or shut.

    Take each slope from the activation's output, and do not divide by a gate: it may be 0.
    """
    problem = saturated_step(rng)
    actual, expected = student.gru_step_backward(*problem), reference.gru_step_backward(*problem)
    for name, got, wanted in zip(["dx", "dh", "`grads`"], actual, expected, strict=True):
        assert_close(got, wanted, name)
