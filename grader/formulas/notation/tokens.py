"""Tokens, and the type that each sign has in the grammar."""

from msgspec import Struct, field


class Token(Struct):
    """`type` is a terminal of `grammar.lark`, or a role that `roles` has yet to settle."""

    type: str
    text: str
    at: int = 0
    spaced: bool = False
    # For an opening bracket, what it encloses and the sign that closes it.
    inner: list["Token"] = field(default_factory=list)
    closer: str = ""

    def made(self, kind: str, text: str = "") -> "Token":
        """A new token in this one's place."""
        return Token(kind, text or self.text, self.at, self.spaced)

    def around(self, inner: list["Token"], brackets: str = "()") -> "Token":
        return Token("OPEN", brackets[0], self.at, self.spaced, inner, brackets[1])

    @property
    def is_bracket(self) -> bool:
        return self.type == "OPEN" and self.text in ("(", "[", "{", "\\{")

    @property
    def content(self) -> list["Token"]:
        """What is inside it if it is a bracket, or else itself."""
        return self.inner if self.is_bracket else [self]


NOTHING = Token("", "")
CLOSERS = {
    "(": ")", "[": "]", "{": "}", "\\{": "\\}", "\\lvert": "\\rvert", "\\lVert": "\\rVert",
    "\\langle": "\\rangle", "\\lfloor": "\\rfloor", "\\lceil": "\\rceil",
}  # fmt: skip
ORDERS = ("=", "<=", ">=", "<", ">")

# For each type, its signs. Other spellings of a sign follow it, after `¦`.
_SIGNS = {
    "OPEN": r"( [¦\lbrack { \{¦\lbrace \lvert \lVert \langle \lfloor \lceil",
    "CLOSE": r") ]¦\rbrack } \}¦\rbrace \rvert \rVert \rangle \rfloor \rceil",
    "BAR": r"|¦\vert \|¦\Vert¦\parallel",
    "GIVEN": r"\mid¦given",
    "SIGN": r"+ - ±¦\pm¦+/- ∓¦\mp",
    "TIMES": r"*¦\ast¦\star @ \cdot¦\bullet \times /¦./¦\div¦\oslash // \mod¦\bmod",
    "ENTRYWISE": r"\odot¦\circ¦.* \otimes",
    "RELATION": r"=¦==¦:=¦\equiv¦\coloneqq¦\triangleq <=¦=<¦\le¦\leq¦\leqslant <¦\lt >¦\gt"
    r" >=¦\ge¦\geq¦\geqslant !=¦\ne¦\neq in¦\in \notin ~¦\sim .. ->¦\to¦\rightarrow¦\longrightarrow"
    r" \downarrow¦\searrow \uparrow¦\nearrow",
    "IMPLIES": r"=>¦==>¦<=>¦<==>¦\Rightarrow¦\Longrightarrow¦\Leftrightarrow¦\Longleftrightarrow"
    r"¦\iff¦\therefore¦\implies",
    "AND": r"and¦\land¦\cap¦&& \wedge \setminus¦\backslash¦\smallsetminus",
    "OR": r"or¦\lor¦\cup \vee xor¦\triangle¦\bigtriangleup",
    "NOT": r"not¦\neg¦\lnot",
    "IF": "if",
    "ELSE": "else",
    "FOR": "for",
    "COMMA": ",",
    "AMPERSAND": r"&¦\&",
    "ROW": r";¦\newline¦\cr",
    "OVER": r"\over \choose",
    "CARET": "^ ** .^",
    "UNDER": "_",
    "MARK": r"'¦\prime \top¦\intercal \dagger \complement ! %¦\% \degree",
    "WORD": r": ...¦\dots¦\ldots¦\cdots¦\dotsb¦\dotsc¦\dotsm True¦otherwise False None \reals"
    r" \naturals \emptyset¦\varnothing",
    "FRACTION": r"\frac¦\dfrac¦\tfrac¦\cfrac¦\nicefrac \binom¦\dbinom¦\tbinom",
    "SQRT": r"\sqrt",
    "SURD": r"\surd",
    "ONES": r"\ones \openone",
    "PARTIAL": r"\partial",
    "NABLA": r"\nabla",
    "BIG": r"sum¦\sum prod¦\prod max¦\bigcup min¦\bigcap limit¦\lim¦\limsup¦\liminf",
    "INTEGRAL": r"\int",
    "FUNCTION": r"overline¦\overline",
}
SIGNS = {
    spelling: (kind, sign.split("¦")[0])
    for kind, signs in _SIGNS.items()
    for sign in signs.split()
    for spelling in sign.split("¦")
}
