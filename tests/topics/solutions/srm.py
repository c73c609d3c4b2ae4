import itertools
import math


def vc_bound(n, d, delta):
    labelings = sum(math.comb(2 * int(n), i) for i in range(int(d) + 1))
    return math.sqrt(8 / n * (math.log(labelings) + math.log(4 / delta)))


def erm_k_intervals(x, y, k):
    # State s has passed s ends, so odd states say +1. Ends lie halfway between the values.
    labels = {}
    for value, label in zip(x.tolist(), y.tolist(), strict=True):
        labels.setdefault(value, []).append(label)
    values = sorted(labels)
    cuts = [values[0] - 1, *((a + b) / 2 for a, b in itertools.pairwise(values)), values[-1] + 1]
    states = [(0, ())] + [(math.inf, ())] * (2 * k)
    for value, cut in zip(values, cuts, strict=False):
        wrong = labels[value].count(1), labels[value].count(-1)
        for s in range(2 * k, -1, -1):
            errors, ends = states[s]
            if s and states[s - 1][0] <= errors:
                errors, ends = states[s - 1][0], (*states[s - 1][1], cut)
            states[s] = errors + wrong[s % 2], ends
    errors, ends = min(reversed(states), key=lambda state: state[0])
    ends = (*ends, cuts[-1])
    return list(zip(ends[::2], ends[1::2], strict=False))[::-1], errors / len(x)


def penalised_risks(train_errors, dimensions, weights, n, delta):
    if math.fsum(weights) > 1 + 1e-9:
        raise ValueError("the weights sum to more than 1")
    classes = zip(train_errors, dimensions, weights, strict=True)
    return [error + vc_bound(n, d, delta * w) for error, d, w in classes]


def select_class(x, y, max_k, delta):
    best = None
    for k in range(max_k, 0, -1):
        intervals, error = erm_k_intervals(x, y, k)
        risk = error + vc_bound(len(x), 2 * k, delta / 2**k)
        if best is None or risk < best[2]:
            best = k, intervals, risk
    return best
