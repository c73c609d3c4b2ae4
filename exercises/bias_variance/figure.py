from functools import partial

import numpy as np

NOISE_VAR = 0.25
INPUTS = np.linspace(-1, 1, 20)[:, None]


def true_function(X):
    return np.sin(4 * X[:, 0]) + 2 * X[:, 0] ** 2


def sampler(rng):
    return INPUTS, true_function(INPUTS) + np.sqrt(NOISE_VAR) * rng.normal(size=len(INPUTS))


def fit_polynomial(degree, X, y):
    coefficients = np.polyfit(X[:, 0], y, degree)
    return lambda points: np.polyval(coefficients, points[:, 0])


def draw(student, ax):
    """Your decomposition for polynomials fitted to 20 noisy points, averaged over test points. As
    the degree rises, the bias falls and the variance grows. The EPE is least in between.
    """
    rng, x0, degrees = np.random.default_rng(0), np.linspace(-1, 1, 50)[:, None], range(14)
    parts = []
    for degree in degrees:
        preds = student.simulate_predictions(partial(fit_polynomial, degree), sampler, x0, 40, rng)
        parts.append(np.mean(student.decompose(preds, true_function(x0), NOISE_VAR), axis=1))
    ax.plot(degrees, parts, "o-", label=["squared bias", "variance", "EPE"])
    ax.axhline(NOISE_VAR, color="black", linestyle="--", label="noise variance")
    ax.set(xlabel="degree of the polynomial", ylabel="squared error")
    ax.legend()
