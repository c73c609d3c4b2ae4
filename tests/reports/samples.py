"""A small synthetic course, and results for it."""

import html
import random
import re

from grader.course import load_course
from grader.results import Item, Line, TopicResult, combine
from grader.submission import Submission

STUB = '''"""Ridge regression."""

import numpy as np


def fit(X, y, penalty):
    """The weights that minimise the penalised squared error."""
    raise NotImplementedError
'''

LESSON = r"""# Ridge {name}

Ridge minimises $\|y - Xw\|^2 + \lambda \|w\|^2$. See [the first](../topic0/README.md#the-idea),
[the stub]({name}.py) and [the solution](../../solutions/{name}/{name}.py).

## The idea

$$
\begin{{aligned}} \nabla L &= 2X^\top(Xw - y) + 2\lambda w \\ &= 0 \end{{aligned}}
$$
"""


QUESTIONS = r"""
format = 1
secret = "0123456789abcdef"

[[questions]]
id = "quiz0"
type = "choice"
title = "A large penalty"
prompt = 'What happens to $\hat w$ as $\lambda \to \infty$?'
explanation = "GRADED_EXPLANATION"
shuffle = false
options = [
    { text = "It shrinks to zero.", right = true },
    { id = "grows", text = "It grows.", feedback = "GRADED_FEEDBACK" },
    { id = "sparse", text = "It becomes sparse.", feedback = "That is the lasso." },
    { id = "fixed", text = "It stays put.", feedback = "The penalty pulls on it." },
]

[[questions]]
id = "by_hand"
type = "number"
title = "By hand"
prompt = "Find the weight."
answer = 0.918273
explanation = "Divide."
"""


def words(page):
    """A page's text, without its markup."""
    text = re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)
    return " ".join(html.unescape(text).split())


def make_course(root, topics=2, explain=False):
    ids = [f"topic{n}" for n in range(topics)]
    text = f'title = "Sample course"\nexplain = {str(explain).lower()}\n'
    for start in range(0, topics, 4):
        text += f'[[units]]\ntitle = "Unit {start // 4 + 1}"\ntopics = {ids[start : start + 4]}\n'
    for name in ids:
        for folder in ("exercises", "solutions"):
            (root / folder / name).mkdir(parents=True)
        exercise = root / "exercises" / name
        (exercise / "README.md").write_text(LESSON.format(name=name), "utf-8")
        (exercise / f"{name}.py").write_text(STUB, "utf-8")
        (exercise / f"{name}.md").write_text("# Worksheet\n", "utf-8")
        (root / "solutions" / name / f"{name}.py").write_text("REFERENCE_CODE = 1\n", "utf-8")
    (root / "solutions" / "topic0" / "questions.toml").write_text(QUESTIONS, "utf-8")
    (root / "course.toml").write_text(text, "utf-8")
    return load_course(root)


def item(id="check", status="passed", **fields):
    worth = fields.setdefault("max_score", 1.0)
    defaults = {"topic": "topic0", "kind": "code", "score": worth if status == "passed" else 0.0}
    if fields.get("kind", "code") == "code":
        defaults["function"] = "fit"
    return Item(id=id, status=status, **defaults | fields)


def result(student, *items, name="", warnings=()):
    return combine(student, [TopicResult(topic="topic0", items=items, warnings=warnings)], name)


def submission(student, code, topic="topic0"):
    return Submission(id=student, work={topic: {f"{topic}.py": code}})


def random_code(rng, statements=40):
    """A solution in one student's own style."""
    names = [f"{rng.choice('abcdwxyz')}{n}" for n in range(6)]

    def expression(depth):
        if not depth:
            return rng.choice([*names, *names, "1", "2", "0.5"])
        left, right = expression(depth - 1), expression(rng.randrange(depth))
        call = rng.choice(["np.dot", "np.maximum", "np.outer", "min", "np.linalg.solve"])
        return rng.choice(
            [f"{left} {rng.choice('+-*/@')} {right}"] * 2 + [f"{call}({left}, {right})"]
        )

    lines = [
        f"    {rng.choice(names)} = {expression(rng.randint(1, 3))}" for _ in range(statements)
    ]
    return STUB.replace("    raise NotImplementedError", "\n".join([*lines, "    return y"]))


def random_items(rng, topic, ability, checks=19):
    items = []
    for number in range(checks):
        function = ("fit", "predict", "gradient", "cross_validate")[number * 4 // checks]
        fields = {
            "topic": topic,
            "function": function,
            "title": f"Matches the closed form when $\\lambda = {number}$",
            "hidden": number % 2 == 1,
            "advice": "Work the case $X = I$ by hand, and compare.",
        }
        if rng.random() < ability:
            items.append(item(f"check{number}", **fields))
            continue
        fields["message"] = f"`{function}` is {rng.uniform(1, 9):.3f} times the expected value."
        fields["signature"] = str(rng.randrange(8))
        if rng.random() < 0.4:
            fields["mistake"] = f"{function}_half"
            fields["mistake_title"] = r"The factor $\tfrac12$ is missing"
            fields["hint"] = r"This loss is $\tfrac12\|y - Xw\|^2$, so the 2 cancels."
        items.append(item(f"check{number}", "failed", **fields))
    for number in range(5):
        label = "a" if rng.random() < ability else rng.choice("bbc")
        items.append(
            item(
                f"quiz{number}",
                "passed" if label == "a" else "failed",
                topic=topic,
                kind="quiz",
                hidden=True,
                title=f"The effect of the penalty, part {number + 1}",
                prompt=r"What happens to $\hat w$ as $\lambda \to \infty$?",
                answer=label,
                chosen=(label,),
                message="" if label == "a" else f"({label}) is not right.",
            )
        )
    right = rng.random() < ability
    sign = "-" if right else "+"
    lines = (
        Line("grad ||Xw - y||^2", r"\nabla_w \left\|Xw - y\right\|^2", "sound"),
        Line(
            f"= 2X^T(Xw {sign} y)",
            rf"= 2X^\top\left(Xw {sign} y\right)",
            "sound" if right else "broken",
            "" if right else "This does not equal the line above.",
        ),
        Line("= 2X'Xw + 2X'y", rf"= 2X^\top Xw {sign} 2X^\top y", "sound" if right else "follows"),
    )
    derivation = item(
        "gradient",
        "passed" if right else "partial",
        topic=topic,
        kind="derivation",
        hidden=True,
        score=3.0 if right else 1.5,
        max_score=3.0,
        title="The gradient of the loss",
        prompt=r"Differentiate $$L(w) = \|Xw - y\|^2$$ with respect to $w$.",
        answer="\n".join(line.text for line in lines),
        lines=lines,
        message="" if right else "Line 2 is the first broken step.",
    )
    return (*items, derivation)


def random_class(course, size, checks=19, statements=40):
    rng = random.Random(size)
    results, work = [], {}
    for number in range(size):
        student, ability = f"student-{number}", rng.betavariate(5, 1.5)
        parts = [
            TopicResult(topic=topic.id, items=random_items(rng, topic.id, ability, checks))
            for topic in course.topics
        ]
        results.append(combine(student, parts))
        files = {t.id: {f"{t.id}.py": random_code(rng, statements)} for t in course.topics}
        work[student] = Submission(id=student, work=files)
    return results, work
