"""A Gradescope autograder: `building` makes the zip, and `__main__` is what runs inside it."""
