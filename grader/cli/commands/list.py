"""`grade list`: the course's topics."""

import json
from pathlib import Path

import click

from grader.cli.options import course_option


@click.command("list")
@course_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
def command(course_folder: Path | None, as_json: bool) -> None:
    """Show the course's topics."""
    from grader.course import find_course

    course = find_course(course_folder)
    if as_json:
        rows = [{"id": t.id, "title": t.title, "unit": t.unit} for t in course.topics]
        click.echo(json.dumps(rows, indent=2))
        return
    for topic in course.topics:
        click.echo(f"{topic.id}  {topic.title}")
