"""Where the packaged course and the templates are, and which files belong to a folder."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# They are inside the package in a wheel, and beside it in a checkout.
_FROM_WHEEL = (PACKAGE / "_templates").is_dir()

PACKAGED_COURSE = PACKAGE / "_course" if _FROM_WHEEL else PACKAGE.parent
TEMPLATES = PACKAGE / "_templates" if _FROM_WHEEL else PACKAGE.parent / "templates"
NOTATION_GUIDE = (TEMPLATES if _FROM_WHEEL else PACKAGE.parent / "docs") / "notation.md"
_PASSED_OVER = (".", "__pycache__")


def files_in(folder: Path) -> list[Path]:
    """A folder's own files, without caches and hidden files."""
    found = []
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_PASSED_OVER)]
        found += [Path(place, name) for name in names if not name.startswith(_PASSED_OVER)]
    return sorted(filter(Path.is_file, found))
