"""The marker that makes a pytest function a check."""

from dataclasses import dataclass

import pytest


@dataclass(frozen=True)
class Settings:
    function: str
    points: float
    after: str | None
    uses: tuple[str, ...]
    in_place: bool
    cpu_seconds: float | None
    memory_mb: int | None


def check(
    function: str,
    *,
    points: float = 1,
    after: str | None = None,
    uses: tuple[str, ...] = (),
    in_place: bool = False,
    cpu_seconds: float | None = None,
    memory_mb: int | None = None,
) -> pytest.MarkDecorator:
    """Mark a test as a check of the student's `function`.

    `after` names an earlier check that must pass first. `uses` names other student functions that
    the check needs to call. With `in_place`, the function may change its arguments, and the check
    sees the changes. The two limits replace the course's.
    """
    if not isinstance(function, str):
        raise TypeError('name the function that is checked, as in @check("my_function")')
    if not points >= 0:
        raise ValueError("a check's points cannot be negative")
    after = after and after.removeprefix("test_")
    settings = Settings(function, float(points), after, uses, in_place, cpu_seconds, memory_mb)
    return pytest.mark.check(settings=settings)


def settings_of(item: pytest.Item) -> Settings | None:
    mark = item.get_closest_marker("check")
    settings: Settings | None = mark.kwargs.get("settings") if mark else None
    return settings
