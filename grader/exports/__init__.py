"""Grades as files for other programs: plain CSV and JSON, each LMS's import, and Gradescope."""
