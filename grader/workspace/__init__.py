"""A student's folder: making it, checking it, and packing it to hand in."""

from grader.workspace.check_page import page_path, page_writer
from grader.workspace.check_report import CheckReport, check_here
from grader.workspace.checker import Checked, Checker, CheckRun, with_checker, worth_running
from grader.workspace.creation import InitChanges, content_fingerprint, initialise, reset
from grader.workspace.feedback import feedback_rows, shown_path
from grader.workspace.figures import painter
from grader.workspace.handin import (
    code_concerns,
    concerns,
    linked_files,
    works_to_hand_in,
    write_submission,
    zip_path,
)
from grader.workspace.handouts import blank_worksheet, common_handout, topic_handout
from grader.workspace.hints import next_hint, read_hints
from grader.workspace.kernel import prepare_kernel
from grader.workspace.location import PLUGIN, Workspace, open_workspace, refuse_course_files
from grader.workspace.notebooks import notebook_name
from grader.workspace.overview import listing, topic_statuses
from grader.workspace.plain_text import plain
from grader.workspace.progress import first_step, remember
from grader.workspace.rows import TextRow, Tone, as_text, counted, harmless, listed
from grader.workspace.state import (
    FOLDER,
    FORMAT,
    SETTINGS,
    WorkspaceSettings,
    as_json,
    fingerprint,
    load_notes,
)
from grader.workspace.watcher import changes, saves
from grader.workspace.work import Snapshot, TopicWork, is_kept_elsewhere, read_work

__all__ = [
    "FOLDER",
    "FORMAT",
    "PLUGIN",
    "SETTINGS",
    "CheckReport",
    "CheckRun",
    "Checked",
    "Checker",
    "InitChanges",
    "Snapshot",
    "TextRow",
    "Tone",
    "TopicWork",
    "Workspace",
    "WorkspaceSettings",
    "as_json",
    "as_text",
    "blank_worksheet",
    "changes",
    "check_here",
    "code_concerns",
    "common_handout",
    "concerns",
    "content_fingerprint",
    "counted",
    "feedback_rows",
    "fingerprint",
    "first_step",
    "harmless",
    "initialise",
    "is_kept_elsewhere",
    "linked_files",
    "listed",
    "listing",
    "load_notes",
    "next_hint",
    "notebook_name",
    "open_workspace",
    "page_path",
    "page_writer",
    "painter",
    "plain",
    "prepare_kernel",
    "read_hints",
    "read_work",
    "refuse_course_files",
    "remember",
    "reset",
    "saves",
    "shown_path",
    "topic_handout",
    "topic_statuses",
    "with_checker",
    "works_to_hand_in",
    "worth_running",
    "write_submission",
    "zip_path",
]
