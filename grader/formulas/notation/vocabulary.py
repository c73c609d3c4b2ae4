"""The words of the notation, and how a run of letters splits into them."""

import re
from collections.abc import Mapping

from msgspec import Struct

from grader.formulas.notation.spelling import GREEK

_TRIGONOMETRY = ["sin", "cos", "tan", "cot", "sec", "csc"]
_TRIGONOMETRY += [f"{name}h" for name in _TRIGONOMETRY]
INVERSES = {name: f"a{name}" for name in _TRIGONOMETRY}

# Functions that may go without brackets, as in `ln x`.
PREFIX_FUNCTIONS = {name: name for name in [*INVERSES, *INVERSES.values()]}
PREFIX_FUNCTIONS |= {f"{arc}{name}": f"a{name}" for name in INVERSES for arc in ("arc", "ar")}
PREFIX_FUNCTIONS |= {name: name for name in ("exp", "log", "det", "trace", "sign", "diag", "cbrt")}
PREFIX_FUNCTIONS |= {"ln": "log", "tr": "trace", "sgn": "sign", "lg": "log2", "Var": "Var"}
PREFIX_FUNCTIONS |= {
    f"{arc}{long}{h}": f"{arc[:1]}{short}{h}"
    for long, short in (("cosec", "csc"), ("cotan", "cot"))
    for arc in ("", "a", "arc")
    for h in ("", "h")
}
PREFIX_FUNCTIONS |= {name: name for name in ("sqrt", "sum", "prod", "max", "min", "grad")}

_OTHERS = (
    "abs floor ceil factorial binomial gamma lgamma erf erfc sigmoid logit softplus relu softmax "
    "log_softmax logsumexp logaddexp log2 log10 log1p expm1 exp2 atan2 hypot clip mean var std "
    "norm inv pinv solve lstsq rank logdet outer inner dot kron transpose eye ones zeros len "
    "ones_like zeros_like array square reciprocal pow matrix_power multiply divide add subtract "
    "negative root where cases indicator kronecker heaviside diff jacobian hessian mod perm "
    "multi_dot piecewise slogdet gcd lcm factorial2 floor_divide cov einsum arange full "
    "ravel cross count_nonzero round xlogy dist sinc integrate limit digamma zeta range "
    "ncdf npdf betafn erfinv cdf mgf"
)
FUNCTIONS = PREFIX_FUNCTIONS | {name: name for name in _OTHERS.split()} | {
    "absolute": "abs", "fabs": "abs", "ceiling": "ceil", "fact": "factorial", "comb": "binomial",
    "binom": "binomial", "choose": "binomial", "ncr": "binomial", "gammaln": "lgamma",
    "loggamma": "lgamma", "expit": "sigmoid", "logistic": "sigmoid", "sigma": "sigmoid",
    "maximum": "max", "minimum": "min", "amax": "max", "amin": "min", "fmax": "max",
    "fmin": "min", "clamp": "clip", "average": "mean", "avg": "mean", "inverse": "inv",
    "determinant": "det", "matrix_rank": "rank", "vdot": "inner", "matmul": "dot",
    "identity": "eye", "asarray": "array", "matrix": "array", "power": "pow", "product": "prod",
    "hadamard": "multiply", "hadamardproduct": "multiply", "kroneckerdelta": "kronecker",
    "delta": "kronecker", "arctan2": "atan2", "derivative": "diff", "gradient": "grad",
    "summation": "sum", "diagonal": "diag", "rational": "divide", "float": "array",
    "trans": "transpose", "true_divide": "divide", "float_power": "pow", "remainder": "mod",
    "flatten": "ravel", "squeeze": "ravel", "signum": "sign", "fsum": "sum", "copy": "array",
    "conj": "array", "conjugate": "array", "real": "array", "integer": "array",
    "hadamard_product": "multiply", "onematrix": "ones", "zeromatrix": "zeros",
    "diagmatrix": "diag", "diagflat": "diag", "matpow": "matrix_power", "matadd": "add",
    "integral": "integrate", "int": "integrate", "lim": "limit", "cov": "cov", "variance": "var",
    "covariance": "cov", "expectation": "E", "probability": "P", "prob": "P", "corr": "Corr",
    "cor": "Corr", "correlation": "Corr", "stdev": "std", "normcdf": "ncdf", "ndtr": "ncdf",
    "normpdf": "npdf", "sup": "max",
}  # fmt: skip
# These are functions only in this case, and only where the name is not declared.
EXACT_FUNCTIONS = {
    "E": "E", "P": "P", "Pr": "P", "Var": "Var", "Cov": "Cov", "SD": "SD", "sd": "SD",
    "Phi": "ncdf", "phi": "npdf", "varphi": "npdf", "psi": "digamma",
}  # fmt: skip
# And these only with several arguments, since `C(1 - p)` is a product.
LISTED_FUNCTIONS = {"C": "binomial", "B": "betafn", "Beta": "betafn", "beta": "betafn"}
LISTED_FUNCTIONS |= {"N": "normal", "Normal": "normal", "rho": "Corr"}
# And these only where something is random.
RANDOM_FUNCTIONS = {"V": "Var", "D": "Var", "p": "P"}
MOMENTS = ("E", "P", "Var", "Cov", "Corr", "SD")
_LAWS = {
    "normal": "n gaussian norm", "uniform": "u unif", "exponential": "exp expo",
    "bernoulli": "ber bern", "binomial": "bin binom", "poisson": "poi pois po", "beta": "",
    "gamma": "", "geometric": "geom geo", "laplace": "", "chisquared": "chi2",
    "sign": "rademacher",
}  # fmt: skip
LAW_NAMES = {other: law for law, others in _LAWS.items() for other in (law, *others.split())}
# The laws whose density or mass can be written as in `Beta(x | a, b)`.
DENSITIES = ("beta", "gamma", "exponential", "poisson", "binomial", "bernoulli")
# Words of prose that would otherwise split into declared letters and functions.
_PROSE = (
    "all also and any apply are because both bound but can cost done each equal equals expand "
    "expands fact for from get gets give given gives has have hence here hold holds how into its "
    "last law left let lets line make means mine minus next not note now one only our out plus "
    "proof put qed rule same see set show side since sine single so step sums take taking term "
    "terms than that the their them then there these this those thus times too true two use used "
    "uses using want was were what when where which while why will with yields zero"
)
PROSE = frozenset(word for word in _PROSE.split() if len(word) > 2)
# sympy's conditions. They are functions only in this case and with several arguments.
TESTS = {"Eq": "=", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}
CONNECTIVES = {"And": "and", "Or": "or"}
LISTED_FUNCTIONS |= {name: name for name in (*TESTS, *CONNECTIVES)}
# Each stands for a sign that the lexer knows.
KEYWORDS = {word: word for word in ("if", "else", "and", "or", "not", "xor", "for", "given")}
KEYWORDS |= {word: word for word in ("None", "True", "False", "otherwise")}
KEYWORDS |= {word: f"\\{word}" for word in ("in", "nabla", "partial", "choose", "mod")}
KEYWORDS |= {"when": "if", "newaxis": "None", "elsewhere": "otherwise", "Not": "not"}
KEYWORDS |= {"AND": "and", "OR": "or", "NOT": "not", "Otherwise": "otherwise", "If": "if"}
KEYWORDS |= {"intersect": "and", "union": "or"}
CONSTANTS = {
    "e": "e",
    "pi": "pi",
    "inf": "inf",
    "infty": "inf",
    "infinity": "inf",
    "oo": "inf",
    "Inf": "inf",
    "Infinity": "inf",
}
_NICKNAMES = [
    ("lambda", "lam", "lamb", "lambd", "lamda", "lmbda", "lmbd", "lmb"),
    ("epsilon", "eps", "varepsilon"),
    ("theta", "vartheta"),
    ("phi", "varphi"),
    ("rho", "varrho"),
    ("sigma", "sig"),
    ("ell", "l"),
]
ACCENTS = ("hat", "bar", "tilde", "star", "prime")
NAME = re.compile(r"[A-Za-z]+\d*(?:_[A-Za-z0-9]+)*'*")


class Entry(Struct, frozen=True):
    """What the reader must know about a declared name."""

    rank: int = 0
    whole: bool = False
    # For a function, its parameters' names; an arbitrary function has none.
    parameters: tuple[str, ...] | None = None
    # For a definition, the symbols that it depends on.
    uses: frozenset[str] = frozenset()
    random: bool = False
    event: bool = False


_PLAIN = Entry()


def split_name(name: str) -> tuple[str, list[str]]:
    """A name's stem and its marks: `mu_1` and `mu1` are `mu` with `1`; `xbar` is `x` with `bar`."""
    stem, *marks = re.findall(r"^[A-Za-z]+|[A-Za-z0-9]+", name)
    for accent in ACCENTS:
        rest = stem.removesuffix(accent)
        if rest != stem and (len(rest) == 1 or rest in GREEK):
            stem, marks = rest, [accent, *marks]
    return stem, marks + ["prime"] * name.count("'")


class Vocabulary:
    """The declared names under each of their spellings."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = dict(entries)
        self._marked: dict[tuple[str, tuple[str, ...]], str] = {}
        self.stems: dict[str, str] = {}
        # Names typed without their underscores, such as `Kij` and `betahat`.
        self.squashed: dict[str, str] = {}
        for name in entries:
            stem, marks = split_name(name)
            self._marked[stem, tuple(sorted(marks))] = name
            self.stems[stem] = stem
            if marks:
                self.squashed[stem + "".join(marks)] = name
        for group in _NICKNAMES:
            if known := [name for name in group if name in self.stems]:
                self.stems = dict.fromkeys(group, known[0]) | self.stems
        self.has_random = any(entry.random for entry in entries.values())
        self._longest = max([16, *map(len, entries)])

    def find(self, stem: str, marks: list[str]) -> str | None:
        found = self._marked.get((stem, tuple(sorted(marks))))
        if found is None and "ell" in marks:
            return self.find(stem, ["l" if mark == "ell" else mark for mark in marks])
        return found

    def matrix_of(self, letter: str) -> str | None:
        """The matrix whose rows and entries an undeclared small letter names: `X` for `x_i`."""
        undeclared = len(letter) == 1 and letter not in self.stems and letter != "e"
        return letter.upper() if undeclared and self.rank(letter.upper()) == 2 else None

    def rank(self, name: str) -> int | None:
        return self.entries[name].rank if name in self.entries else None

    def entry(self, name: str) -> Entry:
        return self.entries.get(name, _PLAIN)

    def function(self, name: str) -> str | None:
        """The built-in function that an undeclared name before a bracket stands for."""
        random = RANDOM_FUNCTIONS.get(name) if self.has_random else None
        return EXACT_FUNCTIONS.get(name) or random or FUNCTIONS.get(name.lower())

    def can_index(self, letter: str) -> bool:
        return self.entries[letter].whole if letter in self.entries else letter != "e"

    def split(self, word: str, bracket_follows: bool) -> list[tuple[str, str]]:
        """The cheapest reading of a run of letters, as (role, letters) pieces."""
        if word in self.stems:
            return [("name", word)]
        best: list[tuple[float, int, str]] = [(0, 0, "")] * (len(word) + 1)
        for start in reversed(range(len(word))):
            options = []
            for end in range(min(len(word), start + self._longest), start, -1):
                last = end == len(word)
                if found := self._role(
                    word[start:end], last and bracket_follows, last and not start
                ):
                    options.append((found[1] + best[end][0], -end, found[0]))
            best[start] = min(options)
        pieces, start = [], 0
        while start < len(word):
            _, negated_end, role = best[start]
            pieces.append((role, word[start:-negated_end]))
            start = -negated_end
        return pieces

    def _role(self, piece: str, called: bool, whole: bool) -> tuple[str, float] | None:
        if piece in self.stems:
            return "name", 1
        if piece in self.squashed:
            return "squashed", 2.2
        # With `A` declared, `Acos(x)` is a product.
        amplitude = piece[0].isupper() and piece[0] in self.stems and piece[1:] in INVERSES
        if amplitude:
            return None
        if (called and self.function(piece)) or (piece == "E" and self.has_random):
            return "function", 1.1
        if piece in PREFIX_FUNCTIONS or (whole and piece.lower() in PREFIX_FUNCTIONS):
            # Without a bracket, `tr` is more likely t times r when both are declared.
            return "function", 2.5 if piece in ("tr", "lg") else 1.1
        if whole and piece == "Id" and not {"I", "d"} & set(self.stems):
            return "identity", 2
        if whole and piece in KEYWORDS:
            return "keyword", 2.5
        if piece in ("e", "E", "pi") or (whole and (piece in CONSTANTS or piece in GREEK)):
            return "name", 1.2 if piece in CONSTANTS else 4
        if len(piece) > 3 and piece in GREEK:
            return "name", 4
        return ("name", 3) if len(piece) == 1 else None
