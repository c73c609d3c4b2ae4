"""Tells a new line of working from an old one restated, reordered or padded."""

from grader.questions.outline import (
    Sum,
    Term,
    cancelled,
    is_slight,
    outline,
    unscaled,
    without_common,
)
from grader.questions.setting import Claim


def essence(claim: Claim, *, written_out: bool = True) -> frozenset[Sum]:
    """The same for two lines of which one only restates the other."""
    outlines = [outline(side, written_out=written_out) for side in claim.sides]
    return _joined([_without_slight_pairs(side.terms) for side in outlines])


def bare_essence(claim: Claim) -> frozenset[Sum]:
    """The essence without any terms or factors that cancel, however elaborate."""
    return _joined([cancelled(outline(side).terms)[0] for side in claim.sides])


def build(claim: Claim) -> list[int]:
    """How many factors each term of an expression has."""
    return sorted(len(term.factors) for term in outline(claim.left, written_out=False).terms)


def cancelling(claim: Claim) -> set[Term]:
    return {term for side in claim.sides for term in cancelled(outline(side).terms)[1]}


def pairs_come_from(claim: Claim, source: Claim, absent: Claim) -> bool:
    """Whether a line has pairs that cancel, each made of parts of `source` that `absent` lacks."""
    there, elsewhere = (
        {part for side in line.sides for part in outline(side).parts} for line in (source, absent)
    )
    pairs = [{factor.shape for factor in term.factors} for term in cancelling(claim)]
    return bool(pairs) and all(parts <= there and parts - elsewhere for parts in pairs)


def only_factors_cancel(claim: Claim) -> bool:
    sides = [outline(side).terms for side in claim.sides]
    return all(len(cancelled(terms)[0]) >= len(terms) for terms in sides)


def is_part_of(claim: Claim, whole: Claim) -> bool:
    """Whether an expression, other than a lone symbol or number, occurs inside `whole`."""
    part = outline(claim.left)
    return not part.is_lone and any(part.shape in outline(side).parts for side in whole.sides)


def _without_slight_pairs(terms: Sum) -> Sum:
    kept, gone = cancelled(terms)
    return kept if all(map(is_slight, gone)) else terms


def _joined(sides: list[Sum]) -> frozenset[Sum]:
    if len(sides) == 1:
        return frozenset(sides)
    # An equation is the same with its sides swapped or scaled, or one term added to both.
    left, right = without_common(*sides)
    scale = unscaled(min(filter(None, (left, right)), key=_unscaled, default=()))[0]
    return frozenset(tuple(sorted(t.times(1 / scale) for t in side)) for side in (left, right))


def _unscaled(terms: Sum) -> Sum:
    return unscaled(terms)[1]
