"""Where the packaged course and the templates are: inside a wheel, beside a checkout's package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_FROM_WHEEL = (PACKAGE / "_templates").is_dir()

PACKAGED_COURSE = PACKAGE / "_course" if _FROM_WHEEL else PACKAGE.parent
TEMPLATES = PACKAGE / "_templates" if _FROM_WHEEL else PACKAGE.parent / "templates"
