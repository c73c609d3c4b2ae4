import shutil

from click.testing import CliRunner

from grader.cli import main
from grader.questions import fill_worksheet, load_questions, model_answers

EXPLANATION = "Add the two numbers together, and then halve what you get, as for any pair."
QUESTIONS = f"""\
format = 1

[[questions]]
id = "mean_of_two"
type = "number"
title = "A mean of two"
prompt = "What is the mean of <<a>> and 100?"
parameters = {{ a = {list(range(2, 80, 2))} }}
answer = "(a + 100) / 2"
explanation = "{EXPLANATION}"

[[questions]]
id = "expand"
type = "derivation"
title = "Expanding a square"
prompt = "Show it."
symbols = {{ x = "real", m = "real" }}
start = "(x - m)^2"
goal = "x^2 - 2 x m + m^2"
solution = '''
= (x - m) (x - m)
= x (x - m) - m (x - m)
= x^2 - 2 x m + m^2
'''

[[questions]]
id = "never_negative"
type = "true_false"
title = "The sign of $\\\\sigma^2$"
prompt = "A variance is never negative."
practice = true
answer = true
explanation = "It is a mean of squares."
"""


def run(*arguments, expect=0, **variables):
    """`grade` in this process, which is quicker than a new one."""
    result = CliRunner().invoke(main, list(map(str, arguments)), env=variables)
    assert result.exit_code == expect, result.output
    return result.output


def answer(path, **answers):
    path.write_text(fill_worksheet(path.read_text(encoding="utf-8"), answers), encoding="utf-8")


def solve(root, topic, student=None):
    shutil.copy(topic.reference, root / topic.id)
    if questions := load_questions(topic):
        answer(root / topic.id / topic.worksheet.name, **model_answers(questions, student))


def write_body(path, body):
    """Fill in the first function that is not started."""
    path.write_text(path.read_text().replace("raise NotImplementedError", body, 1))


def snapshot(folder):
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in files if path.is_file()
    }
