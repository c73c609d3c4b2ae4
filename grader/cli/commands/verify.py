"""`grade verify`: prove the course sound."""

import os
import textwrap
from pathlib import Path

import click

from grader.cli.options import course_option, jobs_option, topic_option
from grader.cli.progress import progress_bar


@click.command("verify")
@course_option
@topic_option
@jobs_option
def command(course_folder: Path | None, topic_ids: tuple[str, ...], jobs: int | None) -> None:
    """Prove the course sound.

    References must earn full marks and stubs nothing. Each named mistake must be caught and named,
    each key must follow from its premises, and generated files must be current.
    """
    from grader.authoring.verify import verify
    from grader.course import find_course
    from grader.grading.classes import require_solutions

    course = find_course(course_folder)
    topics = course.select(topic_ids)
    require_solutions(topics)
    with progress_bar("Verifying") as progress:
        verdicts = verify(course, topics, jobs, progress)
    width = max((len(topic.id) for topic in topics), default=0)
    for verdict in verdicts:
        word = "FAILED" if verdict.problems else "ok"
        click.echo(f"{word:6}  {verdict.topic.id:{width}}  {verdict.summary}".rstrip())
        for problem in verdict.problems:
            click.echo(textwrap.indent(problem.removeprefix(f"{Path.cwd()}{os.sep}"), " " * 8))
    sound = sum(not verdict.problems for verdict in verdicts)
    click.echo(f"Sound topics: {sound} of {len(verdicts)}.")
    if sound < len(verdicts):
        raise SystemExit(1)
