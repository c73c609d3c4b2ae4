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


def essence(claim: Claim) -> frozenset[Sum]:
    """The same for two lines of which one only restates the other."""
    return _joined([_without_slight_pairs(outline(side).terms) for side in claim.sides])


def bare_essence(claim: Claim) -> frozenset[Sum]:
    """The essence without any terms or factors that cancel, however elaborate."""
    return _joined([cancelled(outline(side).terms)[0] for side in claim.sides])


def cancelling(claim: Claim) -> set[Term]:
    return {term for side in claim.sides for term in cancelled(outline(side).terms)[1]}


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
