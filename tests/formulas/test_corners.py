"""The odd corners of each notation, right and wrong. The cases are model-written."""

import pytest

from grader.formulas import compare, declare, read
from tests.formulas.scopes import ARRAYS, SCALARS, table

OTHERS = declare(
    {"A": "matrix n n", "x": "vector n", "w": "positive vector n", "T": "positive"}
    | {"i": "positive integer", "f_star": "real", "K_ij": "real"}
)

# A wrong answer starts with `!`.
TABLES = {
    SCALARS: r"""
12500
    12,500
    12{,}500
    12,\!500
    12\,500
    12_500
    ! 12.500
max(1,500)
    \max\{1,500\}
    ! 1500
-7/4
    -1\frac34
    -1¾
    -1 3/4
    -175\text{\%}
    ! -\frac34
7/6
    1.1\overline{6}
    ! 1.\overline{16}
1/2
    \sin 30^\circ
    cos(60°)
    ln(%e)/2
    \log_42
    ! \sin 30
15
    5!!
    6!! - 33
    gcd(30, 45)
    lcm(3, 5)
    31 // 2
    31 \bmod 16
    round(14.6)
    ! (5!)!
a*exp(2)
    aE^2
a*pi/4
    a arccotan(1)
    aatan2(1, 1)
max(x,0)
    x^+
    (x)⁺
    x \vee 0
    np.clip(x, 0, np.inf)
    np.clip(x, a_min=0, a_max=None)
    x np.heaviside(x, 1)
    ! x \wedge 0
abs(x*abs(y)-a)
    |x|y|-a|
log(a/b)/2
    1/2ln(a/b)
    \frac12\ln{a \over b}
    xlogy(1/2, a/b)
sqrt(a)
    a¹ᐟ²
[[a,-b],[x,y]]
    [a -b; x y]
    matrix([a,-b],[x,y])
    ! [a x; -b y]
[2*a,3*b]
    [2 a; 3 b]
    (2a, 3b)^T
    \langle 2a, 3b\rangle
    ! [[2a, 3b]]
    ! [3b, 2a]^T
[1,2,3]
    np.arange(1, 4)
    np.cross([3,0,-1], [-2,1,0])
a*x+b*y
    [a,b]*[x,y]
""",
    ARRAYS: r"""
y^T*X*w
    \sum_k y_k X_k w
    \sum_k y_k x_k^T w
    \sum_k y^{(k)} w^T x^{(k)}
    \sum_{k \in [n]} y_k X_{k\cdot} w
    \sum_{l \in \{1,\dots,p\}} w_l X_{\cdot l}^T y
    \sum_{k'} y_{k'} <w, x_{k'}>
    y.y - y.y + y@X@w
    sum(yk*(xk@w) for xk, yk in zip(X, y))
    np.sum([y[k] * X[k] @ w for k in range(n)])
    n*np.mean([y[k] * X[k] @ w for k in range(n)])
    np.einsum('i,ij,j->', y, X, w)
X^T*X
    \sum_k x_k x_k^T
    \sum_k X_{k,:}^T X_{k,:}
    np.einsum("ij,ik->jk", X, X)
    ! \sum_k x_k^T x_k
    ! np.einsum('ij,kj->ik', X, X)
X^T*(I-ones(n,n)/n)*X/n
    np.cov(X.T, ddof=0)
    np.cov(X, rowvar=False, bias=True)
    ! np.cov(X.T)
y*z^T
    y ⊗ z
    y.reshape(-1, 1) * z.ravel()
    ! z ⊗ y
A[j,i]
    A^T_{ij}
    A^T_ij
    ! A^T_{ji}
inv(A)[i,j]
    A^{-1}_{ij}
    ! A_{ij}^{-1}
y^T*A*y
    \sum_{k=1, l=1}^n y_k y_l A(k,l)
    ∑ₖ,ₗ yₖyₗAₖₗ
    Σ y_k Σ A_kl y_l
y^T*K*y
    \sum_k K_{kk} y_k^2 + 2\sum_{1 \le k < l \le n} y_k y_l K_{kl}
A+lambda*I
    A + λ I_{n \times n}
    A + λ Id
    A + lambda*np.eye(n, n)
    ! A + λ11ᵀ
w^T*S*w/(w^T*w)
    w'Sw/w'w
    \|w\|_S^2 / w^T w
    ! \|w\|_{S^{-1}}^2 / w^T w
(y-X*w)^T*(y-X*w)/2
    1/2||y - Xw||^2
    1/2(y - Xw)'(y - Xw)
    Σ (y_k - Σ X_kl w_l)^2 / 2
    math.dist(y, X@w)**2/2
    sum((y - Xw).^2)/2
""",
    OTHERS: r"""
w^T*x/sum(w)
    Σwᵢxᵢ/Σwᵢ
    Σ w_k x_k / Σ w_l
    \frac{\sum w_ix_i}{\sum w_i}
    np.average(x, weights=w)
sum(exp(x))
    \sum_je^{x_j}
inv(A)^T
    A^{-T}
    ! A^{-1}
f_star+K_ij
    (K[i,j] + f*)
    f_* + K_ij
""",
}
CASES = [(scope, *pair) for scope, text in TABLES.items() for pair in table(text)]


@pytest.mark.parametrize("scope, reference, answer", CASES, ids=[case[2] for case in CASES])
def test_verdict_and_reading(scope, reference, answer):
    text = answer.removeprefix("! ")
    verdict = compare(reference, text, scope)
    assert verdict.kind == ("equal" if text == answer else "different"), verdict.explanation
    if verdict.equal:
        assert compare(reference, verdict.answer.plain, scope).equal, verdict.answer.plain
        assert read(text, scope).latex


def test_a_sum_whose_index_is_not_clear_is_refused():
    verdict = compare("||X w||^2", "Σ (Σ X_kl w_l)^2", ARRAYS)
    assert "index of this sum" in verdict.explanation
