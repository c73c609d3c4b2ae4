import numpy as np


def draw(student, ax):
    """Your posteriors for three bell-shaped classes with the priors 0.5, 0.2 and 0.3. Rejecting
    costs 0.3, so your rule should reject (grey) exactly where no curve reaches the dashed line.
    """
    x = np.linspace(-5, 5, 400)
    log_lik = -((x[:, None] - np.array([-2.5, 0, 2.5])) ** 2) / 2
    post = student.posterior(log_lik, np.array([0.5, 0.2, 0.3]))
    rejected = student.decide_with_reject(post, 0.3) == -1
    for k in range(3):
        ax.plot(x, post[:, k], label=f"class {k}")
    ax.axhline(0.7, color="black", linestyle="--", label="1 − cost")
    ax.fill_between(x, 0, 1, where=rejected, color="grey", alpha=0.25, label="rejected")
    ax.set(xlabel="measurement x", ylabel="posterior probability")
    ax.legend(loc="center left")
