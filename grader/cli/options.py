"""Options that several commands share."""

from pathlib import Path

import click

course_option = click.option(
    "--course",
    "course_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The course. Default: the nearest course.toml at or above here, else the packaged one.",
)
topic_option = click.option(
    "--topic", "topic_ids", multiple=True, metavar="ID", help="Only this topic. May be repeated."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use. Default: all cores."
)
