"""The `grade` command. Each module of `commands` is one subcommand, named `command`."""

import importlib
import pkgutil
from typing import Any

import click

from grader import __version__
from grader.cli import commands
from grader.errors import GraderError, InputError


class _BadInput(click.ClickException):
    exit_code = 2


class _OwnFailure(click.ClickException):
    exit_code = 3


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(str(error)) from error
        except GraderError as error:
            raise _OwnFailure(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise _OwnFailure(f"{place}{error.strerror or error}.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mlgrade")
def main() -> None:
    """Grade code, derivations and quizzes."""
