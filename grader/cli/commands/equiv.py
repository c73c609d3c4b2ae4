"""`grade equiv`: judge one formula against another, or a file of pairs."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.errors import InputError
from grader.text import read_text

if TYPE_CHECKING:
    from grader.formulas import Verdict


def _pairs(texts: tuple[str, ...], flag: str, example: str) -> dict[str, str]:
    found = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f'{flag} takes a name, `=` and its meaning, as in {flag} "{example}".')
        found[name.strip()] = value.strip()
    return found


# Unknown options pass through, so that a formula may begin with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("formulas", nargs=-1, metavar="[REFERENCE ANSWER]")
@click.option(
    "--symbol",
    "symbols",
    multiple=True,
    metavar="NAME=KIND",
    help='Declare a symbol, as in "X=matrix n p". May be repeated. Other letters are real numbers.',
)
@click.option(
    "--batch",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Judge JSON lines with id, reference, answer and symbols, and print one line for each.",
)
def command(formulas: tuple[str, ...], symbols: tuple[str, ...], batch: Path | None) -> None:
    """Judge whether ANSWER equals REFERENCE.

    \b
    grade equiv "(x+1)^2" "x² + 2x + 1"
    grade equiv "2 A x" "A x + A'x" --symbol "A=symmetric n" --symbol "x=vector n"
    """
    if batch is not None and not formulas and not symbols:
        _judge_file(batch)
    elif batch is None and len(formulas) == 2:
        _judge_pair(*formulas, _pairs(symbols, "--symbol", "x=vector n"))
    else:
        raise click.UsageError(
            "Give a REFERENCE and an ANSWER, each in quotes, or only --batch FILE."
        )


def _judge_pair(reference: str, answer: str, symbols: dict[str, str]) -> None:
    from grader.formulas import BadDeclaration, compare, declare_for

    try:
        verdict = compare(reference, answer, declare_for([reference, answer], symbols))
    except BadDeclaration as error:
        raise InputError(str(error)) from None
    click.echo(f"{verdict.kind}: {verdict.explanation}")
    if verdict.error:
        click.echo(verdict.error.pointer(answer))
    if verdict.answer:
        click.echo(f"Read as: {verdict.answer.plain}")
    if not verdict.equal:
        raise click.exceptions.Exit(1)


def _judge_file(path: Path) -> None:
    """A bad line is reported and costs only itself; the exit status then says so."""
    faults = 0
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        reply: dict[str, object] = {"id": None, "verdict": "undecided"}
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise ValueError("Each line must be one JSON object.")
            reply["id"] = row.get("id")
            reply["verdict"] = _judge_row(row).kind
        except (ValueError, RecursionError) as error:
            faults += 1
            reason = (
                f"not JSON ({error.msg})." if isinstance(error, json.JSONDecodeError) else error
            )
            click.echo(f"{path}:{number}: {reason}", err=True)
        click.echo(json.dumps(reply))
    if faults:
        raise InputError(f"{faults} line{'s' * (faults > 1)} could not be judged.", path)


def _judge_row(row: dict[str, object]) -> "Verdict":
    from grader.formulas import compare, declare, declare_for

    reference, answer, symbols = row.get("reference"), row.get("answer"), row.get("symbols")
    if not isinstance(reference, str) or not isinstance(answer, str):
        raise ValueError("`reference` and `answer` must both be text.")
    if symbols is not None and not isinstance(symbols, dict):
        raise ValueError('`symbols` must map names to kinds, as in {"x": "real"}.')
    scope = declare_for([reference, answer], {}) if symbols is None else declare(symbols)
    return compare(reference, answer, scope)
