import numpy as np


def activate(Z, kind):
    if kind == "softmax":
        return np.exp(Z - np.logaddexp.reduce(Z, axis=1, keepdims=True))
    if kind == "sigmoid":
        return (1 + np.tanh(Z / 2)) / 2
    if kind == "relu":
        return np.where(Z > 0, Z, 0)
    return np.tanh(Z) if kind == "tanh" else Z


def affine_backward(G, X, W):
    dX, dW, db = np.zeros(X.shape), np.zeros(W.shape), np.zeros(len(W))
    for i, (g, x) in enumerate(zip(G, X, strict=True)):
        dX[i] = W.T @ g
        dW += np.outer(g, x)
        db += g
    return dX, dW, db


def jacobian(a, kind):
    if kind == "softmax":
        return np.diag(a) - np.outer(a, a)
    slopes = {
        "identity": np.ones(len(a)),
        "relu": np.sign(a),
        "tanh": (1 - a) * (1 + a),
        "sigmoid": a - a * a,
    }
    return np.diag(slopes[kind])


def activation_backward(G, A, kind):
    return np.array([g @ jacobian(a, kind) for g, a in zip(G, A, strict=True)])


def mlp_forward(X, layers):
    if not layers:
        return X, lambda G: (G, [])
    W, b, kind = layers[0]
    A = activate(np.einsum("ip,mp->im", X, W) + b, kind)
    output, pull_rest = mlp_forward(A, layers[1:])

    def pull(G):
        dA, grads = pull_rest(G)
        dX, dW, db = affine_backward(activation_backward(dA, A, kind), X, W)
        return dX, [[dW, db], *grads]

    return output, pull


def mlp_backward(G, X, layers):
    return mlp_forward(X, layers)[1](G)


def numerical_gradient(f, x, step):
    nudges = step * np.eye(x.size).reshape(x.size, *x.shape)
    below = np.array([f(x - nudge) for nudge in nudges])
    above = np.array([f(x + nudge) for nudge in nudges])
    return ((above - below) / step / 2).reshape(x.shape)
