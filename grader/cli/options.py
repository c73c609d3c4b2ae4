"""Options that several commands share."""

from pathlib import Path

import click
from click.shell_completion import CompletionItem

from grader.errors import InputError


def complete_topic(ctx: click.Context, _: click.Parameter, start: str) -> list[CompletionItem]:
    from grader.workspace import open_workspace

    try:
        course = open_workspace(None, ctx.params.get("course_folder")).course
    except (InputError, OSError):  # a shell has nowhere to show it
        return []
    return [CompletionItem(t.id, help=t.title) for t in course.topics if t.id.startswith(start)]


workspace_argument = click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path)
)
course_option = click.option(
    "--course",
    "course_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The course. Default: the nearest course.toml at or above here, else the packaged one.",
)
topic_option = click.option(
    "--topic",
    "topic_ids",
    multiple=True,
    metavar="ID",
    shell_complete=complete_topic,
    help="Only this topic. May be repeated.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use. Default: all cores."
)
