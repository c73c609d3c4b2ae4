"""The Jinja environment, and the styles and script that pages carry inside them."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from grader.locations import TEMPLATES
from grader.reports import maths, prose, wording
from grader.text import read_text

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def macros(template: str) -> Any:
    """A template's macros as functions, which are far cheaper to call than a template."""
    return _environment().get_template(template).module


@cache
def _styles(*names: str) -> Markup:
    css = "".join(read_text(TEMPLATES / f"{name}.css") for name in names)
    return Markup(re.sub(r"/\*.*?\*/|\n\s*", "", css, flags=re.DOTALL))


@cache
def _script(name: str) -> Markup:
    return Markup(read_text(TEMPLATES / f"{name}.js"))


@cache
def _policy(script: str = "") -> Markup:
    """Forbids every request, and every script but the page's own."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    policy += "base-uri 'none'; form-action 'none'"
    if script:
        digest = b64encode(sha256(_script(script).encode()).digest()).decode("ascii")
        policy += f"; script-src 'sha256-{digest}'"
    return Markup(policy)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Folding constants costs more at start-up than it ever saves.
    )
    environment.filters.update(
        block=prose.block,
        inline=prose.inline,
        mathml=maths.mathml,
        counted=wording.counted,
        percent=wording.percent,
        points=wording.points,
        sentence=wording.sentence,
        shown_status=wording.shown_status,
        verbatim=wording.verbatim,
    )
    environment.globals.update(
        styles=_styles,
        script=_script,
        policy=_policy,
        ITEM_STATUS=wording.ITEM_STATUS,
        LINE_STATUS=wording.LINE_STATUS,
    )
    return environment
