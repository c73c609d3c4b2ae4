"""Runs a topic's checks on students' code. Other packages use this door; authors use its parent."""

from grader.checks.engine.examination import Earlier, Examination
from grader.checks.engine.judge import Judge
from grader.checks.engine.suite import Suite, with_suite
from grader.checks.folders import beside
from grader.checks.mistakes import load_mistakes, load_module, mistake_error, mistaken_source
from grader.checks.references import mistaken_sources, reference_sources, topic_contracts
from grader.checks.student import Student, Transcript

__all__ = [
    "Earlier",
    "Examination",
    "Judge",
    "Student",
    "Suite",
    "Transcript",
    "beside",
    "load_mistakes",
    "load_module",
    "mistake_error",
    "mistaken_source",
    "mistaken_sources",
    "reference_sources",
    "topic_contracts",
    "with_suite",
]
