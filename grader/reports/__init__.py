"""HTML pages: they present results and never change them.

Jinja and the Markdown and maths libraries load only when a page is really rendered, so that a
rerun in which nothing changed stays quick.
"""

from grader.reports.filenames import student_page_path
from grader.reports.site import write_site
from grader.reports.student import Figure, check_page, result_fragment, student_page
from grader.reports.writing import write_reports

__all__ = [
    "Figure",
    "check_page",
    "result_fragment",
    "student_page",
    "student_page_path",
    "write_reports",
    "write_site",
]
