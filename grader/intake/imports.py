"""The modules that a piece of code imports, read as text so that a syntax error hides none."""

import re
from collections.abc import Iterator
from functools import lru_cache

_STATEMENT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]*(\([^)]*\)?|(?:\\\n|[^\n#;])*)"
)
_BY_NAME = re.compile(r"""import(?:_module|__)\(\s*["']([\w.]+)["']""")


def imported_modules(code: str, package: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Dotted paths, parents first. Some will be functions, which match no file.

    `package` is the folder of the importing file, from which relative imports start.
    """
    for statement in _statements(code):
        yield from _modules(statement, package)


def _statements(code: str) -> Iterator[str]:
    """Each line that mentions `import`, with its continuation lines."""
    end = 0
    while (found := code.find("import", end)) >= 0:
        start = code.rfind("\n", 0, found) + 1
        end = _line_end(code, found)
        while code[end - 1] == "\\" and end < len(code):
            end = _line_end(code, end + 1)
        if re.search(r"import *\([^)]*$", code[found : min(end, found + 500)]):
            end = max(end, code.find(")", found, found + 5000) + 1)
        yield code[start:end]


def _line_end(code: str, start: int) -> int:
    end = code.find("\n", start)
    return len(code) if end < 0 else end


@lru_cache(maxsize=1024)  # a class writes the same few lines
def _modules(statement: str, package: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    paths = [tuple(name.split(".")) for name in _BY_NAME.findall(statement)]
    for source, listed in _STATEMENT.findall(statement):
        dots = len(source) - len(source.lstrip("."))
        base = package[: max(len(package) - dots + 1, 0)] if dots else ()
        base += tuple(filter(None, source.split(".")))
        names = re.findall(r"(?:^|,)[\s\\(]*([\w.]+)", re.sub(r"#.*", "", listed))
        paths += [base, *(base + tuple(name.split(".")) for name in names)]
    parents = (path[:length] for path in paths for length in range(1, min(len(path), 10) + 1))
    return tuple(dict.fromkeys(parents))
