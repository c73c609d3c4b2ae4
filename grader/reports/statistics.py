"""How a class did: its distribution, and each item's difficulty and discrimination."""

from collections import Counter
from collections.abc import Sequence
from math import fsum, sqrt

from msgspec import Struct, field

from grader.results import UNSETTLED, Item, StudentResult

BINS = 10
FEWEST_FOR_CORRELATION = 10


class Distribution(Struct, frozen=True):
    """Of shares of the full mark."""

    count: int
    mean: float
    quartiles: tuple[float, float, float]
    bins: tuple[int, ...]


class ItemStatistics(Struct):
    """Running sums over the students who started the item's topic and have a settled mark."""

    item: Item
    count: int = 0
    not_started: int = 0
    chosen: Counter[str] = field(default_factory=Counter)
    # x is the share earned on this item, and y the share earned on all the others.
    x: float = 0.0
    y: float = 0.0
    xx: float = 0.0
    yy: float = 0.0
    xy: float = 0.0

    @property
    def mean(self) -> float:
        return self.x / self.count

    @property
    def discrimination(self) -> float | None:
        """The item-rest correlation, or None where there are too few marks or they do not vary."""
        n = self.count
        if n < FEWEST_FOR_CORRELATION:
            return None
        spread_x, spread_y = self.xx - self.x**2 / n, self.yy - self.y**2 / n
        if min(spread_x, spread_y) < 1e-9:
            return None
        return (self.xy - self.x * self.y / n) / sqrt(spread_x * spread_y)

    @property
    def doubtful(self) -> bool:
        """Whether nobody earned anything, or stronger students did clearly worse."""
        if self.count - self.not_started < FEWEST_FOR_CORRELATION:
            return False
        # Without any relation, the correlation's standard error is about 1 / sqrt(n).
        return self.x == 0 or (self.discrimination or 0.0) < -2 / sqrt(self.count)


def distribution(shares: Sequence[float]) -> Distribution | None:
    if not shares:
        return None
    ordered = sorted(shares)
    bins = Counter(min(BINS - 1, max(0, int(share * BINS + 1e-9))) for share in shares)
    quartiles = (_quantile(ordered, 0.25), _quantile(ordered, 0.5), _quantile(ordered, 0.75))
    counts = tuple(bins[n] for n in range(BINS))
    return Distribution(len(shares), fsum(shares) / len(shares), quartiles, counts)


def _quantile(ordered: Sequence[float], level: float) -> float:
    whole, part = divmod(level * (len(ordered) - 1), 1)
    low = ordered[int(whole)]
    return low + part * (ordered[int(whole) + 1] - low) if part else low


def item_statistics(results: Sequence[StudentResult]) -> list[ItemStatistics]:
    table: dict[tuple[str, str, str], ItemStatistics] = {}
    for result in results:
        # A topic that was never handed in says nothing about how hard its items are.
        started = {item.topic for item in result.items if item.status != "not_started"}
        items = [i for i in result.items if i.topic in started and i.status not in UNSETTLED]
        earned = sum(item.score for item in items)
        possible = sum(item.max_score for item in items)
        for item in items:
            key = item.topic, item.kind, item.id
            row = table.get(key) or table.setdefault(key, ItemStatistics(item))
            passed = item.status == "passed"
            x = item.score / item.max_score if item.max_score else float(passed)
            rest = possible - item.max_score
            y = (earned - item.score) / rest if rest > 1e-9 else 0.0
            row.count += 1
            row.not_started += item.status == "not_started"
            row.x += x
            row.y += y
            row.xx += x * x
            row.yy += y * y
            row.xy += x * y
            for label in item.chosen:
                row.chosen[label] += 1
    return list(table.values())
