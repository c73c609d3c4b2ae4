"""Tools for a course's authors: generate, verify, audit and scaffold."""
