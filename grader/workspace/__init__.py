"""A student's folder: making it, checking it, and packing it to hand in."""

from grader.workspace.locating import Workspace, open_workspace

__all__ = ["Workspace", "open_workspace"]
