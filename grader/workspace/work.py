"""Reads the work in a workspace by the rules that `grade run` reads a submission by."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from grader.course import Topic, given_names
from grader.errors import InputError
from grader.intake import SourceEntry, Topics, UnreadableFile, archive_stem, list_folder, place
from grader.submission import Files
from grader.text import read_text
from grader.workspace.creation import how_to_add
from grader.workspace.handouts import blank_worksheet
from grader.workspace.location import Workspace
from grader.workspace.notebooks import notebook_name
from grader.workspace.state import fingerprint

_NO_WORK = "holds no topic's files. Go to your workspace, or make one with `grade init DIR`."


class TopicWork(Struct, frozen=True):
    topic: Topic
    files: Files
    started: bool  # whether anything differs from what was handed out
    problem: str = ""  # why the files cannot be read or told apart

    @property
    def fingerprint(self) -> str:
        checks = self.topic.public_checks
        texts = (text for pair in sorted(self.files.items()) for text in pair)
        return fingerprint(read_text(checks) if checks.is_file() else "", *texts)


class Snapshot(Struct, frozen=True):
    works: tuple[TopicWork, ...]
    warnings: tuple[str, ...]
    left_out: tuple[str, ...]  # notes on code and text that belong to no topic


def read_work(workspace: Workspace, topics: Sequence[Topic] = ()) -> Snapshot:
    """The work on `topics`, or else on every topic that has files here."""
    course, present = workspace.course, workspace.present()
    # A folder with no sign of work could be a whole disk, so it is searched only on request.
    if not (workspace.managed or workspace.named or workspace.here or present):
        raise InputError(next(iter(unknown_topics(workspace)), _NO_WORK), workspace.root)
    sought = topics or course.topics
    # An imported topic's code is read too, and only its stub tells which of its files is work.
    needed = {each.id: each for topic in sought for each in (topic, *topic.imports)}.values()
    stubs = {t.id: read_text(t.stub) for t in needed if t.stub.is_file()}
    worksheets = {t.id: _unanswered(workspace, t) for t in sought}
    handed_out = {name.rpartition("/")[2] for name in workspace.settings.handed_out}
    given = handed_out or given_names(topics or present)
    known = Topics(
        [t.id for t in sought],
        [t.id for t in course.topics],
        stubs,
        worksheets,
        given,
    )
    spare = {(t.id, notebook_name(t)) for t in needed if _has_spare_notebook(workspace, t)}
    entries = [entry for entry in workspace_entries(workspace) if entry.path not in spare]
    placement = place(entries, known, survey=False)
    works = []
    for topic in sought:
        files, cause = placement.work.get(topic.id, {}), placement.withheld.get(topic.id)
        if files or topic in present or (cause and not workspace.managed):
            blanks = {".py": stubs.get(topic.id, ""), ".md": worksheets[topic.id]}
            started = any(
                _is_work(workspace, topic, files.get(topic.id + kind, ""), kind, blank)
                for kind, blank in blanks.items()
            )
            started |= any(
                fingerprint(files[name]) != fingerprint(read_text(topic.exercise / name))
                for name in topic.extra_files
                if name in files
            )
            works.append(
                TopicWork(topic, files, started or bool(cause), f"{cause}." if cause else "")
            )
        elif topics:
            raise InputError(f"has no `{topic.id}`. {how_to_add(topic)}", workspace.root)
    unknown = [] if topics else unknown_topics(workspace)
    if not works:
        raise InputError(unknown[0] if unknown else _NO_WORK, workspace.root)
    left_out = tuple(f"`{name}` is left out: {why}." for name, why in placement.strays.items())
    return Snapshot(tuple(works), (*placement.flags, *unknown), left_out)


def is_kept_elsewhere(workspace: Workspace, work: TopicWork, name: str) -> bool:
    """Whether what counts as this file comes from a notebook, or from a file of another name."""
    try:
        return (
            name in work.files
            and read_text(workspace.folder(work.topic) / name) != work.files[name]
        )
    except InputError:
        return True


def unknown_topics(workspace: Workspace) -> list[str]:
    """A warning, if the workspace has topics that the course lacks."""
    names = ", ".join(f"`{name}`" for name in workspace.strangers())
    problem = f"the course at {workspace.course.root} has no {names}, so that work is left out."
    return [f"{problem} Install the bundle that it came in, or give --course."] if names else []


def _unanswered(workspace: Workspace, topic: Topic) -> str:
    """A blank worksheet: the student's own if it is as handed out, since variants' words differ."""
    name = f"{topic.id}/{topic.worksheet.name}"
    with suppress(InputError):
        text = read_text(workspace.root / name) if name in workspace.settings.handed_out else ""
        if text and fingerprint(text) == workspace.settings.handed_out[name]:
            return text
    return blank_worksheet(topic, None)


def _has_spare_notebook(workspace: Workspace, topic: Topic) -> bool:
    """Whether its notebook is as handed out, beside both files, and so not worth parsing."""
    name, folder = notebook_name(topic), workspace.root / topic.id
    given = workspace.settings.handed_out.get(f"{topic.id}/{name}")
    with suppress(InputError):
        if given and all((folder / own.name).is_file() for own in (topic.stub, topic.worksheet)):
            return fingerprint(read_text(folder / name)) == given
    return False


def _is_work(workspace: Workspace, topic: Topic, text: str, kind: str, blank: str) -> bool:
    given = workspace.settings.handed_out.get(f"{topic.id}/{topic.id}{kind}")
    return fingerprint(text) not in (given, fingerprint(blank), fingerprint(""))


def workspace_entries(workspace: Workspace) -> list[SourceEntry]:
    """The workspace's files, without archives and virtual environments."""
    try:
        entries = list_folder(workspace.root)
    except UnreadableFile as error:
        raise InputError(f"{error}.", workspace.root) from error
    environments = [e.path[:-1] for e in entries if e.name == "pyvenv.cfg" and e.path[1:]]
    return [
        entry
        for entry in entries
        # An archive here is data, or an older state that `grade submit` wrote.
        if archive_stem(entry.name) == entry.name
        and not any(entry.path[: len(folder)] == folder for folder in environments)
    ]
