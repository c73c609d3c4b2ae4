import numpy as np


def draw(student, ax):
    """Your line through synthetic data, with its residuals. The band is two standard deviations of
    the fitted value, from your covariance. It should be narrowest in the middle of the data.
    """
    rng, sigma = np.random.default_rng(1), 0.8
    x = rng.uniform(2, 8, size=14)
    y = 1 + 0.6 * x + sigma * rng.normal(size=14)
    intercept, (slope,) = student.fit_ols(x[:, None], y)
    covariance = student.coefficient_covariance(np.vander(x, 2, increasing=True), sigma**2)

    grid = np.linspace(0, 10, 60)
    rows = np.vander(grid, 2, increasing=True)
    line, spread = intercept + slope * grid, 2 * np.sqrt(np.diag(rows @ covariance @ rows.T))
    ax.fill_between(grid, line - spread, line + spread, alpha=0.2, label="± 2 standard deviations")
    ax.plot(grid, line, label="your fit")
    ax.plot(grid, 1 + 0.6 * grid, "--", label="true line")
    ax.vlines(x, y, intercept + slope * x, color="grey", linewidth=1)
    ax.plot(x, y, "o", color="grey")
    ax.set(xlabel="x", ylabel="y")
    ax.legend()
