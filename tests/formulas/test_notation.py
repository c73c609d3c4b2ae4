"""Right answers, typed as students type them. The cases are model-written."""

import pytest

from grader.formulas import compare, declare, read
from tests.formulas.scopes import ARRAYS, SCALARS, table

SCALAR_CASES = table(r"""
1/(1+exp(-x))
    1/(1+e^-x)
    \frac1{1+e^{-x}}
    \sigmoid(x)
    scipy.special.expit(x)
    (1 + e⁻ˣ)⁻¹
    ½ + ½ tanh(x/2)
    $$\displaystyle \frac{\mathrm{e}^x}{\mathrm{e}^x + 1}$$
    \( \bigl(1 + \exp\{-x\}\bigr)^{-1} \)
    math.e**x/(1+math.e**x)
    s(x) = 1 / (1 + exp(-x)).
    P(y|x) = 1/(1+exp(-x))
    \hat{y} = 1/(1+exp(-x))
    \frac{\partial L}{\partial z_i} = 1/(1+exp(-x))
    dL/dz = 1/(1+exp(-x))
    \nabla_w L(w) = 1/(1+exp(-x))
    {1 \over 1 + e^{-x}}
    `1/(1+exp(-x))`
exp(-(x-mu)^2/(2*sigma^2))/sqrt(2*pi*sigma^2)
    \frac{1}{\sigma\sqrt{2\pi}}e^{-\frac{(x-\mu)^2}{2\sigma^2}}
    1/(σ√(2π)) exp(−½((x−μ)/σ)²)
    (2πσ²)^(-1/2) e^(-(x-µ)²/(2σ²))
    np.exp(-.5*np.square((x-mu)/sigma))/np.sqrt(2*np.pi)/sigma
    𝑒^(−(𝑥−𝜇)²/(2𝜎²))/(𝜎 √(2𝜋))
log(a)/log(2)
    \log_2 a
    \log_{2}(a)
    log₂(a)
    np.log2(a)
    log2(a)
    log_2(a)
    math.log(a, 2)
    \ln a / \ln 2
-p*log(p)-(1-p)*log(1-p)
    -p\ln p-(1-p)\ln(1-p)
    -plnp - (1-p)ln(1-p)
    -[p \log p + (1-p) \log{(1-p)}]
    -p*np.log(p) - (1-p)*np.log1p(-p)
sign(z)*max(abs(z)-lambda,0)
    \operatorname{sgn}(z)\,[|z|-\lambda]_+
    \mathrm{sign}(z)\max\{\lvert z\rvert-\lambda,0\}
    sign(z)(|z| − λ)₊
    np.sign(z)*np.maximum(np.abs(z)-lam, 0.)
    z - np.clip(z, -lambda_, lambda_)
    z*max(0, 1 - lmbda/|z|)
    \begin{cases} z-λ & \text{if } z>λ \\ z+λ, & z<-λ \\ 0 & \text{otherwise}\end{cases}
    z - lam if z > lam else z + lam if z < -lam else 0
    np.where(abs(z) > lam, z - lam*np.sign(z), 0)
    cases(z-lambda, z>lambda, 0, -lambda <= z <= lambda, z+lambda)
    Piecewise((z-lam, z>lam), (z+lam, z<-lam), (0, True))
    (z-\lambda)\mathbb{1}[z>\lambda] + (z+\lambda)\mathbf{1}_{z<-\lambda}
    (z-lam) I(z>lam) + (z+lam)*(z<-lam)
2*exp(-2*n*epsilon^2)
    2\exp(-2n\varepsilon^2)
    2exp(-2 n eps**2)
    2e^{-2nϵ²}
    2exp(-2nepsilon^2)
sum(binomial(n,i),(i,0,d))
    \sum_{i=0}^{d}\binom{n}{i}
    \sum\limits_{j=0}^d {n \choose j}
    Σ_(i=0..d) C(n,i)
    ∑_{0 \le i \le d} \binom ni
    sum(math.comb(n, i) for i in range(d+1))
    1 + sum(nCr(n,i), i, 1, d)
    sum(C(n,i), i=0..d)
    sum_i=0^d C(n,i)
n!
    \prod_{i=1}^n i
    Γ(n+1)
    n(n-1)!
    math.factorial(n)
(mu_1+mu_2)/2
    (mu1 + mu2)/2
    \tfrac12(\mu_{1}+\mu_{2})
    1/2 (μ₁+μ₂)
    50% * (mu_1 + mu_2)
x_bar*beta_hat
    \bar x\hat\beta
    \overline{x}\,\widehat{\boldsymbol{\beta}}
    x̄β̂
    xbar betahat
x^2*y
    x^2y
    yx²
    x×x⋅y
    |x|^2 y
    \sqrt[3]{x^6y^3}
abs(abs(x)-abs(y))
    ||x|-|y||
    \left|\left|x\right|-\left|y\right|\right|
abs(2*abs(x)-1)
    |2|x|-1|
abs(x*y)
    |x||y|
min(1,exp(-x/T))
    \min\left(1, e^{-x/T}\right)
    exp(-max(x,0)/T)
2^T
    e^{T\ln 2}
n*p*(1-p)
    np(1-p)
floor(x)+ceil(y)
    \lfloor x\rfloor+\lceil y\rceil
    ⌊x⌋ − ⌊−y⌋
3
    floor(log(8)/log(2))
    30e-1
asin(p)
    \sin^{-1}(p)
sin(2*x)
    2 sin x cos x
    2\sin{x}\cos{x}
exp(-x)/(1+exp(-x))
    1 - 1/(1+exp(-x))
log(1+exp(x))
    max(x,0) + log1p(exp(-|x|))
    np.logaddexp(0, x)
x+1
    (x^2-1)/(x-1)
n+1
    (n^2-1)/(n-1)
[[a,b],[b,a]]^-1
    \frac{1}{a^2-b^2}\begin{pmatrix}a&-b\\-b&a\end{pmatrix}
    [a, -b; -b, a]/\begin{vmatrix}a&b\\b&a\end{vmatrix}
[a,b]
    (a, b)
    [[a],[b]]
    \begin{bmatrix}a&b\end{bmatrix}^T
    np.array([a, b])
""")

ARRAY_CASES = table(r"""
w^T*w
    np.sum(w**2)
    np.sum(w*w)
    (w**2).sum()
    w @ w
    np.dot(w, w)
    w.dot(w)
    w·w
    \langle w,w\rangle
    ⟨w, w⟩
    \lVert w\rVert_2^2
    \|\mathbf{w}\|^2_2
    \left\Vert \vec w \right\Vert^{2}
    ||w||_2^2
    ‖w‖₂²
    |w|^2
    np.linalg.norm(w)**2
    \sum_k w_k^2
    \sum_k w^2_k
    sum(w_k^2)
    Σ w_k²
    sum(w[k]**2 for k in range(p))
    sum(w[k]**2 for k in range(len(w)))
    tr(ww')
    w^{\mathsf{T}}w
    w^\mathrm{T} w
    w^tw
    w⊤w
sum(abs(w[k]),(k,1,p))
    \|w\|_1
    ‖w‖₁
    np.abs(w).sum()
    np.linalg.norm(w, ord=1)
    sum(|w|)
    \sum_k |w_k|
    sign(w)^T w
max(abs(X^T*y))
    \|X^Ty\|_\infty
    ‖Xᵀy‖∞
    ||X'y||_inf
    np.linalg.norm(X.T @ y, np.inf)
    \max_k |X[:,k]^T y|
X^T*y
    X.T.dot(y)
    y @ X
    np.matmul(np.transpose(X), y)
    X’y
    \sum_i y_i X_i
    \sum_{i=1}^{n} X[i,:] y[i]
    np.sum(X * y[:, None], axis=0)
    (X.T * y).sum(axis=1)
    X^T \cdot y
    X^\intercal y
X^T*ones(n)/n
    np.mean(X, axis=0)
    X.mean(0)
    \frac1n X^\top\mathbf{1}
    Xᵀ1/n
    X^T 1_n / n
    1/n sum_i X_i
eye(n)-ones(n,n)/n
    I − 11ᵀ/n
    I_n-\frac{1}{n}\mathbf{1}\mathbf{1}^\top
    np.eye(n) - np.ones((n, n))/n
    \mathbf{I} - 𝟏𝟏ᵀ/n
    np.identity(X.shape[0]) - 1/n
X^T*(I-ones(n,n)/n)*X
    (X - X.mean(axis=0)).T @ (X - X.mean(axis=0))
diag(z)-z*z^T
    np.diag(z) - np.outer(z, z)
    np.diag(z) - z[:, None] * z
    \mathrm{diag}(z)-zz^\top
    z \otimes z^T * (-1) + \operatorname{diag}(z)
z[i]*(kronecker(i,j)-z[j])
    z_i(\delta_{ij}-z_j)
    zᵢ(δᵢⱼ − zⱼ)
    z_i delta_ij - z_iz_j
    (diag(z) - z z^T)_{ij}
    (diag(z) - z z^T)[i,j]
    z_i (1[i=j] - z_j)
    e_i^T (diag(z) - z z^T) e_j
    \begin{cases} z_i(1-z_i) & i=j \\ -z_iz_j & i\neq j\end{cases}
diag(z)*y+diag(1-z)*r
    z⊙y + (1−z)⊙r
    z \circ y + (\mathbf{1} - z) \odot r
    z*y + (1-z)*r
    np.multiply(z, y - r) + r
    z .* y + (1 - z) .* r
(alpha*s)^T*K*(alpha*s)
    \sum_{i,j}\alpha_i\alpha_j s_i s_j K_{ij}
    \sum_i\sum_j alpha_ialpha_js_is_jK_ij
    (alpha*s) @ K @ (alpha*s)
    np.sum(np.outer(alpha*s, alpha*s) * K)
    \sum_i \alpha_i^2 K_{ii} + 2\sum_{k<l}\alpha_k\alpha_l s_k s_l K[k][l]
    ΣΣ α_k α_l s_k s_l K_kl
sum(y)-y[i]
    \sum_{k\ne i} y_k
    n\bar{y} - y_i
    \mathbf 1^T y - y_i
K[1,1]+K[2,2]-2*K[1,2]
    K_11+K_22-2K_12
    K_{11}+K_{2,2}-K_{12}-K_{21}
    K₁₁ + K₂₂ − 2K₁₂
trace(A^T*A)
    \|A\|_F^2
    np.linalg.norm(A, 'fro')**2
    np.sum(A**2)
    \text{Tr}(AA^T)
    \langle A, A\rangle
log(det(S))
    \ln|S|
    \log\det S
    np.linalg.slogdet(S)[1]
    -\ln\left|S^{-1}\right|
    2 log(det(S^{1/2}))
inv(A)^T
    A^{-T}
    A^{-\top}
    A⁻ᵀ
    (A')^-1
(X^T*X)^-1*X^T*y
    np.linalg.pinv(X) @ y
    X^+ y
    X^\dagger y
    \hat\beta = np.linalg.lstsq(X, y, rcond=None)[0]
sum(max(0,1-s[i]*(w^T*X[i]+b)),(i,1,n))
    np.sum(np.maximum(0, 1 - s*(X @ w + b)))
    \sum_i [1 - s_i(w\cdot X_i+b)]_+
sum((y-mean(y))^2)/n
    np.var(y)
    \frac{1}{n}\sum_{i=1}^n (y_i-\bar y)^2
    np.mean(y**2) - np.mean(y)**2
A*(y^T*z)
    A y^T z
""")

CASES = [(SCALARS, *pair) for pair in SCALAR_CASES] + [(ARRAYS, *pair) for pair in ARRAY_CASES]
each_case = pytest.mark.parametrize("scope, reference, answer", CASES, ids=[c[2] for c in CASES])


@each_case
def test_right_answer_is_accepted(scope, reference, answer):
    verdict = compare(reference, answer, scope)
    assert verdict.equal, verdict.explanation


@each_case
def test_the_reading_shown_reads_back_the_same(scope, reference, answer):
    formula = read(answer, scope)
    assert read(formula.plain, scope) == formula, formula.plain


def test_latex_converts_to_mathml():
    from latex2mathml.converter import convert

    for scope, _, answer in CASES:
        assert "\\" not in convert(read(answer, scope).latex), answer


def test_declared_names_win_over_built_in_ones():
    scope = declare(dict.fromkeys(["I", "e", "pi", "gamma", "t", "r"], "positive"))
    assert read("I e pi gamma(tr)", scope).names == {"I", "e", "pi", "gamma", "t", "r"}
    assert not compare("1", "ln(e)", scope).equal


@pytest.mark.parametrize(
    "name, spellings",
    [
        ("K_ij", ["K_{ij}", "K_{i,j}", "Kij", "Kᵢⱼ"]),
        ("alpha_j'", ["α_j′", r"\alpha'_j", "alpha_j_prime"]),
        ("alpha_j_new", [r"\alpha_j^{\text{new}}", "alpha_j^(new)"]),
        ("x_star", ["x^*", r"x^\star", "x^{*}", "xstar"]),
        ("beta_0_hat", [r"\hat\beta_0", r"\hat{\beta_0}", "beta_hat_0"]),
        ("Delta_f", [r"\Delta f", "Δf"]),
        ("W_z", ["W_{z}", "Wz"]),
    ],
)
def test_marked_names(name, spellings):
    scope = declare({name: "real"})
    assert [read(f"2 {text}", scope).names for text in spellings] == [{name}] * len(spellings)


def test_pasted_spaces_are_ignored():
    assert compare("2*x-y", "\ufeff2\u00a0x\u200b\u2009–\ty\r\n", SCALARS).equal


def test_transpose_where_t_is_declared():
    scope = declare({"X": "matrix n p", "T": "matrix n p"})
    assert compare("X' T", "X^T T", scope).equal
    assert read("X^T X", scope).names == {"X"}
